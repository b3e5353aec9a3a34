// # Files
//
// A file holds any number of JSON values, each of which is one of these or an array of them:
//
//   - a conversation: an array of messages or items, or one of them a line;
//   - a request: an object with messages or input;
//   - a response, whole or as chunks, events or raw server-sent events, which ends the request before it;
//   - an object that wraps those in request, response, input, output, body, params, result, message or conversations;
//   - a tool list, alone or in a request, for the starter policy.
//
// A request with a model or a response is an API call. It is joined to a later one that starts with all its messages, or
// that names its response in previous_response_id, across files and in any order. API calls therefore stay in memory until
// all files are read.
//
// # Content
//
// A message that repeats a key such as role or content, in any letter case, is an error. These are outside content:
//
//   - a result that answers no call; an unknown block, item or role; a user or system message with no content;
//   - as a placeholder, missing history: a previous_response_id or conversation that is not in the log, an item_reference,
//     a compaction, a response with no request.
//
// The import's summary counts each of those, other placeholders, what was left out, unparsed arguments, and calls that the
// provider ran.
//
// # Calls
//
// Parallel calls are steps with no context between them. An id that is absent or repeats is replaced. A result goes to the
// latest message that has an unanswered call with its id, and there to the first.
//
// A custom tool's free text is the argument input. shell_call, apply_patch_call, web_search_call and the like are calls to
// shell, apply_patch and web_search, with the fields of their action as arguments. A tool of an MCP server or a namespace
// goes by its bare name.
package transcript
