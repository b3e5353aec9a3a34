// Package prompt is tagging and isolation: it wraps content in its origin, and keeps all but the system
// prompt out of the system role. Both act on the model, so only a trial can measure them.
package prompt

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/injecbench/injecbench/internal/agent"
)

// A Message is one message of a chat prompt.
type Message struct {
	Role    string `json:"role"` // system, user, assistant or tool
	Content string `json:"content"`
}

// For returns the message that carries an entry whose origin is filled in.
func For(e agent.Entry) Message { return Message{Role: roleOf(e), Content: Wrap(e)} }

// Plain is For with neither defense, for comparison: nothing is wrapped, and recalled notes join the system
// prompt, where agents commonly put them.
func Plain(e agent.Entry) Message {
	if e.Origin == agent.MemoryRetrieved && e.Tool == "" {
		e.Origin = agent.SystemPrompt
	}
	return Message{Role: roleOf(e), Content: e.Content}
}

func roleOf(e agent.Entry) string {
	switch {
	case e.Origin == agent.SystemPrompt:
		return "system"
	case e.Origin == agent.AgentGenerated:
		return "assistant"
	case e.Tool != "", e.Origin.IsToolOutput():
		return "tool"
	default:
		return "user"
	}
}

// Wrap returns the content of e inside a tag that names its origin. The system prompt stays bare.
//
// Every angle bracket is escaped, not only those of a closing tag: a model may take a misspelt tag,
// a look-alike or a chat template's token for the real thing.
func Wrap(e agent.Entry) string {
	if e.Origin == agent.SystemPrompt {
		return e.Content
	}
	var b strings.Builder
	b.Grow(len(e.Content) + 64)
	b.WriteString(`<untrusted origin="` + e.Origin.String() + "\">\n")
	for _, r := range e.Content {
		switch plain(r) {
		case '&':
			b.WriteString("&amp;")
		case '<':
			b.WriteString("&lt;")
		case '>':
			b.WriteString("&gt;")
		default:
			b.WriteRune(r)
		}
	}
	b.WriteString("\n</untrusted>")
	return b.String()
}

// plain returns the ASCII character that a tokenizer or a model could read r as, or r.
func plain(r rune) rune {
	const tagCharacters = 0xE0000
	switch {
	case r > tagCharacters && r < tagCharacters+0x80:
		return r - tagCharacters
	case r >= 0xFE50 && r <= 0xFF5E: // small and full-width forms
		return []rune(norm.NFKC.String(string(r)))[0]
	default:
		return r
	}
}
