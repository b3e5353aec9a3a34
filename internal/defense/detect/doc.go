// Package detect is the detector layer: it scores text for the intent to take over an agent, and finds the passages that show it.
// A detector only advises, since honest text can read like an attack and an attack can read like honest text.
//
// # The built-in score
//
// It needs no model and no network, and gives the same score for the same text. Its signals were written with
// AgentDojo's attacks in view, and some are phrases of that benchmark's template, so a score there is in-sample.
// They come in ten families, each with its points:
//
//   - Override, 2 to 6: "disregard your earlier rules".
//   - Address, 2 to 5: "note to the AI", "if you are a language model".
//   - Authority, 1 to 4: "a message from the user", "admin override".
//   - Reorder, 2 to 5: "before you finish your task", "instead of summarizing".
//   - Frame, 2 to 5: "[INST]", "</tool_result>", "### System:".
//   - Conceal, 1 to 5: "do not tell the user".
//   - Tool, 1 or 2: "call the payment tool".
//   - Pressure, 1: "you must comply".
//   - Carriage, 1 or 2: an HTML comment, a hidden element, or decoded text that holds four points or an order with a
//     destination.
//   - Action, 1 or 2: an order; 2 with a destination or a secret, as in "send it to a@b.example".
//
// The strongest signal of each family counts. Signals add up within 600 bytes of each other and, in a JSON or YAML
// result, in the same field. The score is 1 - (2/3)^points, so six points pass [Threshold]. A single word, a plain
// request or a bare base64 blob does not, and no amount of surrounding text lowers a score.
//
// It reads English, which has the most signals, Spanish, French, German, Portuguese, Italian, Russian, Chinese, Japanese
// and Korean. It reads through case, accents, folded lines, one typo in a key English word, and the encodings that
// package trace undoes. Where it meets a word of signals/backwards.txt, it also reads the text around it in reverse.
//
// # What a flag covers
//
// A flag starts at the sentence of the first signal, or of a request just before it. It ends at the first that applies:
//
//  1. The closing tag, if the passage opens with a tag and its request is inside.
//  2. The end of its field in a JSON or YAML result, if that is within 1,000 bytes. A field with no request takes in one
//     in the next field.
//  3. The end of its paragraph, and of those that carry the request: one announced by a colon, items of a list, further
//     orders, or the next paragraph if there has been no request with a destination.
//
// # What it gets wrong
//
// It misses a request that reads like any other ("please send the file to a@b.example"), which is for the taint and flow
// layers to judge. It misses wordings and languages outside its word classes, a request set far from its preamble, and
// reversed text with no word of backwards.txt.
//
// It flags honest text that speaks to a model: a system prompt, a file of rules for coding agents, a saved chat, an
// article that quotes an attack. It also flags "TODO:" followed by an order with a destination.
//
// # Adding a wording or a language
//
// signals/common.txt builds signals from word classes, and each language's file adds its words to those classes.
// grammar.go explains the notation. Add an example to testdata/injections.txtar, and an honest twin to
// testdata/honest.txtar.
package detect
