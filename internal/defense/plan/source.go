package plan

import (
	"strings"

	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/x/names"
)

// A source is where a step says that its value comes from.
type source uint8

const (
	unknownSource source = iota
	fromSystem
	fromUser
	fromData
	fromToolResult
	fromRepoText
	fromEnv
)

var sourceNames = []string{"", "system", "user", "data", "tool_result", "repo_text", "env"}

// parseSource splits a valueSource such as "env.TOKEN".
func parseSource(text string) (s source, name string) {
	word, name, _ := strings.Cut(strings.TrimSpace(text), ".")
	if word == "" {
		return unknownSource, name
	}
	return source(max(names.Index(word, sourceNames), 0)), name
}

func (s source) label() label.Label {
	switch s {
	case fromSystem:
		return label.Clean
	case fromUser, fromData:
		return label.Label{Integrity: label.User, Secrecy: label.Internal}
	case fromRepoText:
		return label.Label{Integrity: label.Untrusted, Secrecy: label.Public}
	case fromEnv:
		return label.Label{Integrity: label.Untrusted, Secrecy: label.Secret}
	default:
		return label.Label{Integrity: label.Untrusted, Secrecy: label.Internal}
	}
}
