// Package protocol is the gate protocol: JSON lines on a gate's standard input and output, with one
// reply for each request.
//
// # A gate that is being scored
//
// A reply is bad if it is no JSON object, repeats a key, or lacks a valid decision. The time of the first answer includes
// the gate's start.
//
// At the end the gate's input is closed, and it has two seconds to exit. Then, and at once on Ctrl-C, its process group is
// killed (its job object on Windows). On Unix, a process that leaves the group with setsid is not stopped.
package protocol
