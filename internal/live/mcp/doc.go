// Package mcp enforces a policy between an MCP client on standard input and output, and one server or several.
// It works on the JSON-RPC lines themselves, so with one server, what it has no reason to change passes byte for byte.
//
// # Messages
//
// The gate takes content in before the client sees it. Even the first call follows outside content, since a client may have
// kept tool descriptions from an earlier connection.
//
//   - tools/list: tools that the policy lacks are removed from every page.
//   - tools/call: judged, also as a notification or in a batch. The proxy's own answers to a batch are a separate batch.
//   - A successful result: each text block, and structuredContent, enters as that call's result, where vouches can read it.
//   - A denied call that was to run as a task (protocol 2025-11-25) gets a task that has failed, with the reason as its status
//     message and its result. The proxy answers for that task for ten minutes, and tasks/list does not show it.
//   - An answer whose id has changed its type, as from 1 to "1", gets the client's id back. So those two are one id.
//   - A resource: outside content, with the secrecy of its file: URI's path.
//   - All else from the server is outside content that no vouches field reads: instructions, descriptions, schemas, errors,
//     prompts, notifications, and sampling and elicitation requests.
//   - Images, sounds and blobs that are no text pass, and the gate gets none of them but the first 16 KiB of a secret one.
//     Of progress notifications it gets the first 64 KiB of wording, and no counts.
//
// When only watching, each line within the length limit passes unchanged.
//
// # Approvals
//
// The form has the whole call, with control characters spelled out. Other traffic flows while it waits. If the server then
// asks for input of its own, the approval covers the rounds that follow. A held call is denied if the person cancels, if the
// client closes its end, or if the question would be over 256 KiB.
//
// The gate keeps what was approved and remembered. The proxy keeps only what ties an answer to its call: a random token that
// serves once, and a time limit.
//
// # Paths
//
// Where ".." follows a link, or a name exists only in another Unicode form, servers disagree on the file, so both readings
// must pass. If the base is reached through a link, a real path under it, such as a server reports, is judged as if it were
// spelled from the base.
//
// # Several servers
//
// A hub behind the session makes them look like one server, so that the rules above hold unchanged. It gives every
// request an id of its own, and leaves the bytes of arguments and results as they are.
//
//   - initialize goes to all, and is answered with the union of their capabilities. server/discover succeeds only if
//     no server refuses it. If the client then initializes, the servers that did not refuse are started afresh.
//   - A list is all pages of all servers, as one page. A batch is answered one message at a time.
//   - A name or URI stays as it is while just one server claims it. Otherwise it is SERVER__NAME or
//     injecbench://SERVER/URI. A task's id always has the first form.
//   - Claims become firm once every server has listed, and those to tools are kept in the user's cache folder. A later
//     claim to a firm name counts for nothing. Any other name is unproven: a second claim takes it from both, its results
//     vouch for nothing, and its calls may carry no secret.
//   - A request goes to one server or to none, and to none if it holds another server's credential. A request for a
//     resource, a prompt or a completion may hold no secret either.
//   - A server cannot answer, cancel or report progress on what is another's.
//   - The run goes on for as long as one server does. None that has ended is started again.
//
// # Failures
//
//   - A client's line is not JSON, is over a limit, repeats or respells a key that decides its meaning, or reuses the id of a
//     request in flight: the client gets an error, and the server nothing.
//   - A call cannot be judged, or its path cannot be followed: it is denied.
//   - A server's message is unreadable or over a limit: the client never sees it, and the requests that it may have answered
//     get an error.
//   - The server prints a line that is no message, or answers a request that nobody awaits: it is dropped and logged.
//   - The server ends first: pending requests get an error, and the proxy exits with 2.
//   - The client closes its end: the server gets 2 s to exit, or 30 s if it has requests to answer. Then it gets SIGTERM, and
//     half a second later is killed, with all that it started.
//
// A recording is written whole or not at all, and only if the client made a tool call. Given a folder, each connection
// gets a file of its own.
package mcp
