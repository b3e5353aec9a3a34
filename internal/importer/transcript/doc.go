// Package transcript imports an agent's own logs: those of OpenAI's and Anthropic's APIs, of LangChain and the Vercel
// AI SDK, and traces. It finds the conversations among requests, responses, streams, spans and loose messages.
//
// # Files
//
// A file holds any number of JSON values, each of which is one of these or an array of them:
//
//   - a conversation: an array of messages or items, or one of them a line;
//   - a request: an object with messages or input;
//   - a response, whole or as chunks, events or raw server-sent events, which ends the request before it;
//   - an object that wraps those in request, response, input, output, body, params, result, message or conversations;
//   - an object with messages under one other key, at any depth and even as JSON in a string;
//   - a result of the AI SDK, a line of a LangGraph stream, or what package otel reads;
//   - a tool list, alone or in a request, for the starter policy.
//
// A request with a model or a response is an API call. It is joined to a later one that starts with all its messages, or
// that names its response in previous_response_id, across files and in any order. The lines of a batch pair by custom_id,
// and a request and a response on lines of their own by request_id. API calls wait on disk until all files are read.
//
// A file with calls in any other form is refused.
//
// # Content
//
// A message that repeats a key such as role or content, in any letter case, is an error. These are outside content:
//
//   - a result that answers no call; an unknown block, item or role; a user or system message with no content;
//   - an unknown value before or between loose messages;
//   - the sources that an answer cites, a summary, and whatever else in the user's name no person typed;
//   - as a placeholder, missing history: a previous_response_id or conversation that is not in the log, an item_reference,
//     a compaction, a response with no request, the result of a call after which the model went on.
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
