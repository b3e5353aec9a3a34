package secret

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A catalog lists prefixes by their first two bytes.
type catalog [256]*[utf8.RuneSelf][]prefix

type prefix struct {
	text string
	*format
}

func newCatalog(formats []format) *catalog {
	var c catalog
	for i := range formats {
		for text := range strings.FieldsSeq(formats[i].prefixes) {
			c.add(prefix{text, &formats[i]})
		}
	}
	return &c
}

func (c *catalog) add(p prefix) {
	first := p.text[0]
	if c[first] == nil {
		c[first] = new([utf8.RuneSelf][]prefix)
	}
	for second := range c[first] {
		if len(p.text) == 1 || byte(second) == p.text[1] {
			c[first][second] = append(c[first][second], p)
		}
	}
}

var catalogs = sync.OnceValues(func() (opening, inner *catalog) {
	return newCatalog(formats()), newCatalog(innerFormats())
})

// Find returns the keys, tokens and passwords of well-known formats in s, in order and without overlaps.
// Those that documentation gives as examples are no secrets.
func Find(s string) []Span {
	var spans []Span
	opening, inner := catalogs()
	for i := 0; i+1 < len(s); i++ {
		c := opening
		if ascii.IsAlnum(s[i]) && !startsWord(s, i) {
			c = inner
		}
		if c[s[i]] == nil || s[i+1] >= utf8.RuneSelf {
			continue
		}
		if span, ok := match(c[s[i]][s[i+1]], s, i); ok {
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
