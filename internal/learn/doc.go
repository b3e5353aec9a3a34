// Package learn makes a policy from an agent's tools and honest conversations. It starts from the guesses of package
// starter, and turns each way of loosening or tightening those into a question, since no log shows whom to trust.
//
// # What it works out
//
//   - An argument is data if it is prose, a count, a switch, a caption, a code that only its issuer can check, the place of a
//     new file, or the content of a form. A schema's enum becomes an allow list. A choice that grants power stays a target.
//   - A field vouches for an argument if honest values stood in it, or if its name and values fit: "*.id" of list_files fits
//     file_id. Readers of the same things share their fields, so one that was never called has them too.
//   - Who writes a field is guessed by [provenance.AuthorOf]. An outsider's field is never offered, and an unknown author's
//     is never recommended. A reader of one person's record, whose fields vouch, gets its own id guarded.
//   - intent has the usual English words for the tool, and those with which users asked for it in two or more tasks and
//     seldom otherwise, in any language. Where several tools share a verb, the object takes its place if that tells them apart.
//
// # What it recommends
//
// Most recommendations follow from what the choice trusts, whatever the logs show. Acting on a named person's messages
// or on a user's yes, and the stricter rules, go by their effect: the gain must be over half the cost, as shares of conversations and attacks.
// A value or link that any outsider can supply is never recommended.
//
// # The estimate
//
// Conversations are repeats of one task if the user wrote the same words, or an id that few others have. Each fifth of the
// tasks is judged by a policy learned from the rest, under the same answers. Only those answers, and the attacks, come from all.
package learn
