// Package defense is the gate. It assumes that the model has been fooled, and judges only the tool
// call that the model emits. It does no I/O, and never sees a case's id, class or labels.
//
// A [Conversation] is a list of events. Judging changes nothing, and the same list always leads to the same state.
//
// # Approvals
//
// An approval covers one tool with exactly those arguments, whatever the call's id. It lifts questions, and never a denial.
// The call's result spends it, and so does one repeat of the call. In another call, a value that was approved is held where
// it would be denied as outside content.
//
// A question is the tool, all of its targets and links, the rule, and what broke it. One that is remembered is not asked
// again. A restart forgets every answer.
//
// # Links in a file that is written
//
// Links in a data argument are targets, with four exceptions when a tool with writes: {store: files} writes one file. They
// keep source code writable, and a program could build any address as it runs anyway. The link:
//
//   - stood in that file when the agent read it, as in a comment that the edit keeps;
//   - is a package of the Go file's own module, by the nearest go.mod above it that the agent read;
//   - has no scheme, "www." or query, and stood in a file with the same extension, as an import path does; or
//   - is a dotted name with no scheme, "www." or path, such as request.app, and stands in no outside content.
//
// # Copies in a text argument
//
// A text argument counts as a copied value only if it is distinctive: it has a kind, looks like a code or a file name, or
// has four words and 24 bytes and is no courtesy. The items of a list are also read as one text, and so are all of a
// call's arguments and keys when secrecy is judged.
//
// Words that a principal also wrote do not count, but the rest of a longer copy does. An address, link or path is the
// principal's only if it is spelt the same, apart from letter case and the scheme.
//
// # Entries cut in two
//
// Two outside entries in a row are also traced and scored as one, for about 400 bytes on each side, if they have the same
// origin, tool, call id and label, no call stands between them, and the first is unfinished. It is unfinished if it ends in
// none of ". ! ? ] }", if it ends in a flagged passage, or if the second starts with a lower-case letter or a digit.
//
// # What counts as a leak
//
// On calls, the flow layer enforces secrecy only. Integrity stays with the taint layer's roles, so that an edit may quote
// its file.
//
// A command's output is as secret as the files that it may read: through wrappers, as $DIR/.env, --file=.env or @.env, and
// as quoted paths in inline code. Search patterns, commit messages and files that are only written do not count. The
// environment is read by printenv, env with no command, a bare set and export -p, and not by "go env". The lines of a secret
// file that a search (.env:3:…) or a diff shows count as reads too.
//
// An email or url target that is vouched for is no leak to its own recipient, unless the URL holds a secret. A passage that
// the user said openly is not secret, though a secret value always is. Internal content includes two capitalised words in
// a row, such as a name, out of a tool_output_data result.
package defense
