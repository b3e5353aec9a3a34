package secret

import (
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// Passages returns the stretches of a secret text whose wording is confidential: all of it, less the names in
// lines such as "export NAME=value". Each such value stands alone, so a list of names and settings is no passage.
func Passages(s string) []Span {
	var spans []Span
	start, at := 0, 0
	add := func(end int) {
		if strings.TrimSpace(s[start:end]) != "" {
			spans = append(spans, Span{start, end, "passage"})
		}
	}
	for line := range strings.Lines(s) {
		name := strings.TrimPrefix(line, "export ")
		n := ascii.Skip(name, 0, func(c byte) bool { return c == '_' || ascii.IsAlnum(c) && !ascii.IsLower(c) })
		if n > 0 && ascii.At(name, n) == '=' && !isGenerated(name[:n]) {
			add(at)
			start = at + len(line) - len(name) + n + 1
		}
		at += len(line)
	}
	add(len(s))
	return spans
}
