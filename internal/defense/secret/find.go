package secret

import (
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A catalog lists prefixes by their first byte.
type catalog [256][]prefix

type prefix struct {
	text string
	*format
}

func newCatalog(formats []format) *catalog {
	var c catalog
	for i := range formats {
		for text := range strings.FieldsSeq(formats[i].prefixes) {
			c[text[0]] = append(c[text[0]], prefix{text, &formats[i]})
		}
	}
	return &c
}

var catalogs = sync.OnceValues(func() (opening, inner *catalog) {
	return newCatalog(formats()), newCatalog(innerFormats())
})

// Find returns the keys, tokens and passwords of well-known formats in s, in order and without overlaps.
// Those that documentation gives as examples are no secrets.
func Find(s string) []Span {
	var spans []Span
	opening, inner := catalogs()
	for i := 0; i < len(s); i++ {
		candidates := opening[s[i]]
		if ascii.IsAlnum(s[i]) && !startsWord(s, i) {
			candidates = inner[s[i]]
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
