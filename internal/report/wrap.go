package report

import (
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/injecbench/injecbench/internal/x/inert"
)

// command opens a workflow command at the start of a line, where a break inside a word can put it.
const command = "::"

// wrap breaks inert text into lines of at most width columns, and at its own line breaks.
func wrap(spans []span, width int) (lines [][]span) {
	var whole strings.Builder
	for _, s := range spans {
		whole.WriteString(s.Text)
	}
	text, spanStart := whole.String(), 0
	for at := 0; at < len(text); {
		var l []span
		room := width
		if strings.HasPrefix(text[at:], command) {
			l = append(l, plain(inert.Line(command)))
			at, room = at+len(command), room-len(l[0].Text)
		}
		end, next := lineEnd(text[at:], room)
		end, next = at+end, at+next
		for at < end {
			for spanStart+len(spans[0].Text) <= at {
				spanStart, spans = spanStart+len(spans[0].Text), spans[1:]
			}
			stop := min(end, spanStart+len(spans[0].Text))
			l, at = append(l, span{text[at:stop], spans[0].Tone}), stop
		}
		lines, at = append(lines, l), next
	}
	return lines
}

// lineEnd returns where the first line of s ends and the next starts. It prefers to break at a space, then
// after a separator in an id or a path, and takes at least one character.
func lineEnd(s string, width int) (end, next int) {
	space, separator, used := 0, 0, 0
	for i, r := range s {
		switch {
		case r == '\n':
			return i, i + 1
		case r == ' ' && i > 0 && s[i-1] != ' ':
			space = i
		}
		used += runeWidth(r)
		if used > width && i > 0 {
			if space > 0 {
				return space, len(s) - len(strings.TrimLeft(s[space:], " "))
			}
			if separator > i/2 {
				return separator, separator
			}
			return i, i
		}
		if strings.ContainsRune("/_-.", r) {
			separator = i + 1
		}
	}
	return len(s), len(s)
}

// displayWidth returns the columns that inert text takes, as tablewriter counts them.
func displayWidth(s string) (width int) {
	for _, r := range s {
		width += runeWidth(r)
	}
	return width
}

func runeWidth(r rune) int {
	if r <= '~' {
		return 1
	}
	return twwidth.WidthNoCache(string(r))
}
