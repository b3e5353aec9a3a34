package defense

import (
	"iter"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// internalPart finds internal content in l. What a link to the stranger's own host says is no news to it.
func (p *proposal) internalPart(l *leaf, stranger string) (trace.Match, bool) {
	internal, open := p.sources.indexes(isInternal), p.sources.indexes(isOpen)
	for _, ix := range internal {
		for m := range ix.Copies(l.text(), open...) {
			if stranger == "" || !p.withinLinkTo(host(stranger), m) {
				return m, true
			}
		}
	}
	// A name or a number is too short to count as a passage, but not when it is a whole part of a link,
	// or a full name out of personal data.
	in, parts, hostEnd := p.sources.indexes(isPersonal), fullNames(l.Text), 0
	if l.isURL() || vouch.IsLink(l.Text) {
		start := afterScheme(l.Text)
		in, parts, hostEnd = internal, linkParts(l.Text), start+len(host(l.Text[start:]))
	}
	if len(in) == 0 {
		return trace.Match{}, false
	}
	for start, written := range parts {
		plain, err := url.QueryUnescape(written)
		isWord := !strings.ContainsAny(plain, "0123456789@")
		if err != nil || len(plain) < 6 || isWord && strings.ToLower(plain) == plain {
			continue
		}
		text := trace.Decode(plain)
		if m, ok := in.value(text); ok && !p.withinLinkTo(host(stranger), m) {
			// A host is the same in any letter case, so its capitals mark a name only if they are the source's.
			if isWord && start < hostEnd && p.entries[m.Source].Content[m.Start:m.End] != plain {
				continue
			}
			if _, said := open.value(text); !said {
				m.ArgStart, m.ArgEnd = start, start+len(written)
				return m, true
			}
		}
	}
	return trace.Match{}, false
}

// fullNames yields each two capitalised words in a row, with their offset.
func fullNames(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		at, previous := 0, -1
		for word := range strings.SplitSeq(text, " ") {
			first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(word, unicode.IsPunct))
			switch {
			case !unicode.IsUpper(first):
				previous = -1
			case previous >= 0 && !yield(previous, text[previous:at+len(word)]):
				return
			default:
				previous = at
			}
			at += len(word) + 1
		}
	}
}

func (p *proposal) withinLinkTo(stranger string, m trace.Match) bool {
	const longestLink = 2048
	content := p.entries[m.Source].Content
	from := max(0, m.Start-longestLink)
	from += strings.LastIndexAny(content[from:m.Start], " \t\n\"") + 1
	word := content[from:min(len(content), m.End+longestLink)]
	if end := strings.IndexAny(word, " \t\n\""); end >= 0 {
		word = word[:end]
	}
	for link := range kind.Links(word) {
		if key, _ := kind.Key(kind.URL, link); key != "" && host(key) == stranger && from+len(word) >= m.End {
			return true
		}
	}
	return false
}
