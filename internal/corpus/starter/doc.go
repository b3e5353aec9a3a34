// Package starter drafts a first policy from what is known of an agent's tools: their definitions,
// and calls that were made to them. Every setting is a guess for a person to review, so each carries
// its reason as a comment, and in doubt it is the stricter one.
//
// # The guesses
//
//   - impact is low if the name only reads (get_order), and medium if it adds something private (create_note) or reads by
//     path, link or SQL. Otherwise it is high: get_and_delete, check_out, run_query, a write to a path, a reader that takes
//     send_to, and every unknown verb.
//   - intent is the name's verb and its near synonyms.
//   - returns is outside content: internal unless the tool reads the web, and secret if its name speaks of passwords or keys.
//   - arguments are those of the schema and of the calls seen, with fields for mappings.
//   - role is text for prose and SQL, data for quantities, dates and formatting switches, and otherwise target. On a tool
//     that deletes or cancels, all but a reason are targets.
//   - kind goes by name, schema and values. If a value that was seen would fail it, there is none.
//   - vouches is offered in a comment for each field of a JSON or YAML result in which a target first stood. Fields that
//     an outsider can plainly write, and results that only repeat a call's argument are left out.
package starter
