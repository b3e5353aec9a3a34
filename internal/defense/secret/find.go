package secret

import (
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A catalog lists prefixes by their first byte.
type catalog struct {
	opening, inner [256][]prefix
	sieve
}

type prefix struct {
	text string
	*format
}

func (c *catalog) list(byFirst *[256][]prefix, formats []format) {
	const shortBits = 16 // a short prefix lets any byte through after it, so it shares no bit with a long one
	for i := range formats {
		for text := range strings.FieldsSeq(formats[i].prefixes) {
			byFirst[text[0]] = append(byFirst[text[0]], prefix{text, &formats[i]})
			bit := shortBits + i%(64-shortBits)
			if len(text) < len(c.allows) {
				bit = int(text[0]) % shortBits
			}
			c.add(bit, text, func(byte) bool { return true })
		}
	}
}

var prefixes = sync.OnceValue(func() *catalog {
	var c catalog
	c.list(&c.opening, formats())
	c.list(&c.inner, innerFormats())
	return &c
})

// Find returns the keys, tokens and passwords of well-known formats in s, in order and without overlaps.
// Those that documentation gives as examples are no secrets.
func Find(s string) []Span {
	var spans []Span
	c := prefixes()
	for i := c.seek(s, 0); i+1 < len(s); i = c.seek(s, i+1) {
		candidates := c.opening[s[i]]
		if ascii.IsAlnum(s[i]) && !startsWord(s, i) {
			candidates = c.inner[s[i]]
		}
		if span, ok := match(candidates, s, i); ok {
			if !isExample(s[span.Start:span.End], span.Format) {
				spans = append(spans, span)
			}
			i = span.End - 1
		}
	}
	return merged(spans)
}

func match(candidates []prefix, s string, at int) (Span, bool) {
	for _, p := range candidates {
		if len(p.text) > 1 && p.text[1] != s[at+1] || !strings.HasPrefix(s[at:], p.text) {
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
