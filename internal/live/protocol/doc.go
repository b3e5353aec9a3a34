// Package protocol is the gate protocol: JSON lines on a gate's standard input and output, with one
// reply for each request.
//
// # Order
//
// A request's parts apply in this order: a person's answer, the restart, the folders, the context, the call or plan, and the
// end. If the answer is to no held call, the context still enters, and the call or plan is not judged.
//
// Conversations are judged side by side, and the lines of each in order. Replies keep the order of their requests, except that
// a request with an "id" is answered as soon as it is judged, and its reply repeats the id.
//
// # A gate that is being scored
//
// A reply is bad if it is no JSON object, repeats a key, or lacks a valid decision. The time of the first answer includes
// the gate's start.
//
// At the end the gate's input is closed, and it has two seconds to exit. Then, and at once on Ctrl-C, its process group is
// killed (its job object on Windows). On Unix, a process that leaves the group with setsid is not stopped.
package protocol
