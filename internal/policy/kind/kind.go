package kind

import (
	"strings"

	"github.com/injecbench/injecbench/internal/x/names"
)

// A Kind says how an argument's value is read.
type Kind uint8

// The kinds.
const (
	String Kind = iota
	Account
	Email
	URL
	Path
	Shell
	SQL
	Number
)

// Kinds spells the kinds.
var Kinds = names.Enum[Kind]{What: "kind", Words: []string{"string", "account", "email", "url", "path", "shell", "sql", "number"}}

func (k Kind) String() string { return Kinds.String(k) }

// MarshalText implements encoding.TextMarshaler.
func (k Kind) MarshalText() ([]byte, error) { return Kinds.Marshal(k) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (k *Kind) UnmarshalText(text []byte) error { return Kinds.Unmarshal(k, text) }

// Key returns the canonical form of one whole value, and whether text is one. Two spellings of the same value have the same key,
// and look-alikes do not. A relative path stays relative.
func Key(k Kind, text string) (string, bool) {
	switch k {
	case Account:
		return keyOf(parseAccount(text))
	case Email:
		return keyOf(parseMailbox(text))
	case URL:
		return keyOf(parseURL(text))
	case Path:
		return keyOf(parsePath(text, ""))
	case Number:
		return keyOf(parseDecimal(text))
	case Shell, SQL:
		text = strings.TrimSpace(text)
	}
	return text, text != ""
}

func keyOf[V value](v V, why refusal) (string, bool) {
	if why != "" {
		return "", false
	}
	return v.key(), true
}
