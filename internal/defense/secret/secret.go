// Package secret recognises credentials in text.
package secret

import "strings"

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
