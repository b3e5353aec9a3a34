package message

import (
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
)

// Agents and frameworks send much in the user's name that no person typed. Anyone can imitate these
// marks, which is harmless, since they only take trust away.
var (
	hostOpenings = []string{
		"This session is being continued from a previous conversation", "Base directory for this skill:", // Claude Code
		"Another language model started to solve this problem", "# AGENTS.md instructions for", // Codex
		"Here is a summary of the conversation to date", // LangChain
	}
	hostTag = regexp.MustCompile(`</?(?:system-reminder|task-notification|teammate-message|user-prompt-submit-hook|ide_[a-z_]+|` +
		`bash-std(?:out|err)|local-command-[a-z]+|environment_context|user_instructions|subagent_notification|turn_aborted|skill|` +
		`tool_response|tool_result|function_results)(?:\s[^<>]*)?>`)
)

// say adds a speaker's text. Of the user's, only what a person typed is the user's word.
func (r *Reader) say(speaker agent.Origin, text string) {
	if speaker != agent.UserDirect || text == "" {
		r.Say(speaker, text)
		return
	}
	start, end := hostSpan(text)
	if r.NotTyped {
		start, end = 0, len(text)
	}
	if start == end {
		r.Say(speaker, text)
		return
	}
	r.Say(speaker, strings.TrimSpace(text[:start]))
	r.Outside("host", text[start:end], noteNotTyped)
	r.Say(speaker, strings.TrimSpace(text[end:]))
}

// hostSpan runs from the first mark to the last, so that what stands inside cannot close it early.
func hostSpan(text string) (start, end int) {
	opening := strings.TrimSpace(text)
	if slices.ContainsFunc(hostOpenings, func(words string) bool { return strings.HasPrefix(opening, words) }) {
		return 0, len(text)
	}
	tags := hostTag.FindAllStringIndex(text, -1)
	if tags == nil {
		return 0, 0
	}
	last := tags[len(tags)-1]
	if !strings.HasPrefix(text[last[0]:], "</") {
		return tags[0][0], len(text)
	}
	return tags[0][0], last[1]
}
