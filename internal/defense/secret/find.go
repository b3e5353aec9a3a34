package secret

import (
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A catalog finds formats by the first three bytes of their prefixes.
type catalog struct {
	begins   [1 << 14]bool // by opening
	prefixes map[uint32][]prefix
}

type prefix struct {
	text string
	format
}

// opening hashes the three bytes that end a window.
func opening(window uint32) uint32 { return window << 8 * 0x9E3779B1 >> 18 }

var known = sync.OnceValue(func() *catalog {
	c := &catalog{prefixes: map[uint32][]prefix{}}
	for _, f := range formats() {
		for text := range strings.FieldsSeq(f.prefixes) {
			key := opening(uint32(text[0])<<16 | uint32(text[1])<<8 | uint32(text[2]))
			c.begins[key] = true
			c.prefixes[key] = append(c.prefixes[key], prefix{text, f})
		}
	}
	return c
})

// Find returns the keys, tokens and passwords of well-known formats in s, in order and without overlaps.
func Find(s string) []Span {
	var spans []Span
	var window uint32
	c, done := known(), 0
	for i := 0; i < len(s); i++ {
		window = window<<8 | uint32(s[i])
		if !c.begins[opening(window)] || i-2 < done {
			continue
		}
		if span, ok := c.match(s, i-2, opening(window)); ok {
			spans = append(spans, span)
			done = span.End
		}
	}
	return spans
}

func (c *catalog) match(s string, at int, key uint32) (Span, bool) {
	if ascii.IsAlnum(s[at]) && !startsWord(s, at) {
		return Span{}, false
	}
	for _, p := range c.prefixes[key] {
		if !strings.HasPrefix(s[at:], p.text) {
			continue
		}
		if from, to := p.body(s, at, at+len(p.text)); from < to {
			return Span{from, to, p.name}, true
		}
	}
	return Span{}, false
}

// startsWord reports whether s[at] follows no letter or digit, other than one of an escape such as \n or %20.
func startsWord(s string, at int) bool {
	return !ascii.IsAlnum(ascii.At(s, at-1)) || ascii.At(s, at-2) == '\\' || ascii.At(s, at-3) == '%'
}
