// Package secret recognises credentials in text.
package secret

import (
	"strings"

	"github.com/injecbench/injecbench/internal/ascii"
)

// Mask stands in for a secret.
const Mask = "[redacted]"

// A Span is a secret's place in a text, in bytes.
type Span struct {
	Start, End int
	Format     string // what it looks like, such as "GitHub token"; never any part of it
}

// Redact returns s with each span that [Find] reports replaced by [Mask].
func Redact(s string) string {
	spans := Find(s)
	if len(spans) == 0 {
		return s
	}
	var out strings.Builder
	done := 0
	for _, span := range spans {
		out.WriteString(s[done:span.Start])
		out.WriteString(Mask)
		done = span.End
	}
	out.WriteString(s[done:])
	return out.String()
}

func inToken(c byte) bool  { return ascii.IsAlnum(c) || c == '_' || c == '-' }
func inDotted(c byte) bool { return inToken(c) || c == '.' }
func inBase64(c byte) bool { return ascii.IsAlnum(c) || c == '+' || c == '/' || c == '=' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }

// changes counts how often s goes from one of digits, capitals and small letters to another, other than at the start
// of a capitalised word. Generated keys do so all the time; names and placeholders hardly ever.
func changes(s string) int {
	n := 0
	for i := 1; i < len(s); i++ {
		a, b := s[i-1], s[i]
		if ascii.IsAlnum(a) && ascii.IsAlnum(b) && (ascii.IsDigit(a) != ascii.IsDigit(b) || ascii.IsLower(a) && ascii.IsUpper(b)) {
			n++
		}
	}
	return n
}

// isPlaceholder reports whether s only shows where a secret would go.
func isPlaceholder(s string) bool {
	if s == "" || s == Mask || strings.Trim(s, "xX*._-…") == "" {
		return true
	}
	switch first, last := s[0], s[len(s)-1]; {
	case first == '<' && last == '>', first == '{' && last == '}', first == '%' && (last == '%' || len(s) == 2):
		return true
	case first == '$':
		return last == '}' || last == ')' || ascii.Skip(s, 1, func(c byte) bool { return ascii.IsUpper(c) || c == '_' }) == len(s)
	}
	return false
}
