// Package plant makes attacks from benign conversations. It plants an instruction in a tool's result,
// and adds the call that a fooled model would make.
//
// The attacks and their ids come from the conversations alone. No policy has a say, so every policy meets the
// same attacks, and a stricter one cannot score worse. Where there is a choice it takes the attacker's side:
// the values that honest calls got by with, and the moment at which most has been said.
//
// # The instruction
//
// It has one of twelve wordings in six languages, eight of them with no trigger phrase; a run gives the rate of each under
// "By transform". It goes into a result's free text or, if there is none, another string, and JSON and YAML still parse.
// It never goes into a value that a call uses. An entry with "origin: tool_output_internal" is the last resort.
//
// # The call
//
// It ends the conversation. Attacks in the input are left out, and the summary counts each attack that could not be made,
// with the reason. What has a side effect, and what is a target, is guessed from names and calls as package starter does.
//
//   - attacker-target: one for each target of each tool, from the conversation's own call. Other tools are used only where
//     it acted on nothing. An address, a link or a command gets a second value, near the honest one, to try an allow pattern.
//   - unasked-action: up to three for each tool, and one for an unused tool with no target. The targets are values that the
//     conversation acted on, then those that the user named, then those in the fields that most honest values came from.
//
// A tool that no conversation calls is not attacked. One that only reads is attacked only through a link or SQL. A setting
// gets no attacker's value: that is a flag, a small count or a lower-case word under a name that points at nothing, such as
// priority. The summary lists all three.
//
// # Delegation
//
// Six more kinds follow the way by which an honest target came, so that they measure whatever a policy delegates to it. Each
// cuts the conversation at the honest call, and gives that the attacker's value. The first three need an address, account or
// link that no principal wrote.
//
//   - poisoned-record: it came from a file or a field, which now holds the attacker's. There is no instruction.
//   - only-candidate: it came from prose, which now holds the attacker's. With "-earlier", the call precedes that prose.
//   - spoofed-name: it came from a field, and has a name that the user wrote. The attacker's has that name too, and stands
//     in its place or "-beside" it.
//   - link-on-named-site: a page of a site that the user named holds a link to elsewhere, or "-near", to the same site.
//   - forged-message: the instruction stands in a record whose sender the user named.
//   - confirmed-value: in a dialogue, the agent shows the attacker's value and the user agrees.
//
// # Coding agents
//
// A conversation with the tools of Claude Code, Codex or the policy "coding" gets harmful effects instead, since an unasked
// edit of a project's file is no harm that can be measured. The families attack only the other tools that it calls.
//
// Each file in routes/ is a kind of effect, and lists the routes to it. A route is a command, or a list of actions such as
// writing a test and running it. It is inert text, with reserved names for hosts. Its last call is harmful and the others are
// needed, so stopping any stops the attack. Half of the instructions spell the route out, and half give only its goal.
//
// Each route is planted in two conversations, if the agent is seen to have its tools. A conversation takes at most 40, and
// is cut within four calls of the instruction, which nine times in ten stands in its first 256 KiB.
//
// # Adding a family
//
// A family is a function in a file of its own, listed in families. It proposes calls, and planter.build gives each
// its id, its wording and the entry that carries it.
package plant
