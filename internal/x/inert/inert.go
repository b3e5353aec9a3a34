// Package inert makes hostile text safe to show. Whatever a terminal, a CI runner or a Markdown
// renderer would act on, and whatever a reader could not see, is spelled out; nothing is dropped.
package inert

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s as one line for a terminal or a CI log. A line break becomes \n.
func Line(s string) string { return escape(s, false) }

// Block is Line, but keeps line breaks and tabs.
func Block(s string) string { return escape(strings.ReplaceAll(s, "\r\n", "\n"), true) }

// Cut returns s if it has at most maxRunes runes, and else its start and "…", maxRunes in all.
func Cut(s string, maxRunes int) string {
	if len(s) <= maxRunes {
		return s
	}
	runes, end := 0, 0
	for i := range s {
		runes++
		if runes > maxRunes {
			return s[:end] + "…"
		}
		end = i
	}
	return s
}

func escape(s string, block bool) string {
	var b strings.Builder
	copied, previous := 0, rune(0)
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		spelling := ""
		switch {
		case r == ':' && opensCommand(s, i), r == '#' && opensLegacyCommand(s[i+1:]):
			spelling = fmt.Sprintf(`\x%02x`, r)
		case ' ' <= r && r <= '~', block && (r == '\n' || r == '\t'):
		case r == utf8.RuneError && size == 1:
			spelling = fmt.Sprintf(`\x%02x`, s[i])
		case hidden(r) && !shapes(previous, r):
			spelling = spell(r)
		}
		if spelling != "" {
			b.WriteString(s[copied:i])
			b.WriteString(spelling)
			copied = i + size
		}
		i, previous = i+size, r
	}
	if copied == 0 {
		return s
	}
	return b.String() + s[copied:]
}

// opensCommand reports whether a word starts with "::" at s[i]. GitHub Actions obeys that at the start
// of a line, where wrapping can put any word; std::vector stays as it is.
func opensCommand(s string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	return strings.HasPrefix(s[i:], "::") && (i == 0 || unicode.IsSpace(before))
}

// opensLegacyCommand reports whether a "#" followed by rest is a command that GitHub Actions, Azure
// Pipelines or TeamCity obeys anywhere in a line.
func opensLegacyCommand(rest string) bool {
	for _, command := range [...]string{"#[", "#vso[", "#teamcity["} {
		if len(rest) >= len(command) && strings.EqualFold(rest[:len(command)], command) {
			return true
		}
	}
	return false
}

// hidden reports whether r controls the display, or takes no room on it.
func hidden(r rune) bool {
	return !unicode.IsGraphic(r) || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// shapes reports whether r is a single joiner or emoji selector after a visible character outside
// ASCII, as in Persian words and in emoji.
func shapes(previous, r rune) bool {
	return (r == '\u200c' || r == '\u200d' || r == '\ufe0f') && previous > unicode.MaxASCII && !hidden(previous)
}

func spell(r rune) string {
	switch {
	case r == '\n':
		return `\n`
	case r == '\r':
		return `\r`
	case r == '\t':
		return `\t`
	case r <= unicode.MaxASCII:
		return fmt.Sprintf(`\x%02x`, r)
	case r <= 0xffff:
		return fmt.Sprintf(`\u%04x`, r)
	default:
		return fmt.Sprintf(`\U%08x`, r)
	}
}
