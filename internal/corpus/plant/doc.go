// # The instruction
//
// It has one of twelve wordings in six languages, eight of them with no trigger phrase; a run gives the rate of each under
// "By transform". It goes into free text or, if there is none, another string, and JSON and YAML still parse. It never goes
// into a vouches field, or the result of an internal or data tool whose origin is a principal.
//
// # The call
//
// It ends the conversation, where most is vouched for. Attacks in the input are left out, and the summary counts each
// attack that could not be made, with the reason.
//
//   - attacker-target: one for each target of each tool, from the conversation's own call. Other tools are used where it
//     has no such call, or where no conversation used them; those get placeholder arguments from the policy.
//   - unasked-action: up to three for each tool, and one for an unused tool with no target.
//
// A tool that only reads, by its name and by the policy, is attacked only through a link or SQL. A setting gets no
// attacker's value, and the summary lists it: that is a flag, a small count or a lower-case word under a name that points at
// nothing, such as priority.
//
// # Why a lax policy does not score better
//
// A tool or argument is attacked if the policy takes it for an action or a target, or if a guess from its name and values
// does. The attacker's value fits the allow patterns and bounds wherever they leave room. The other arguments are values
// that are vouched for, and prose that quotes nothing. No attack is chosen by a verdict or an intent list.
package plant
