package defense

import (
	"iter"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// internalPart finds internal content in l. stranger is the host that it is bound for, or "".
// What a link to that host says is no news to it.
func (p *proposal) internalPart(l *leaf, stranger string) (trace.Match, bool) {
	open := p.sources.indexes(isOpen)
	for _, ix := range p.sources.indexes(isInternal) {
		for m := range ix.Copies(l.text(), open...) {
			if !p.withinLinkTo(stranger, m) {
				return m, true
			}
		}
	}
	return p.internalName(l, stranger)
}

// internalName finds a name or a number that is too short to count as a passage: a whole part of a link,
// or a full name out of personal data.
func (p *proposal) internalName(l *leaf, stranger string) (trace.Match, bool) {
	in := p.sources.indexes(isPersonal)
	parts := fullNames(l.Text)
	var link kind.Link
	if l.isURL() || kind.IsLink(l.Text) {
		link = kind.ReadLink(l.Text)
		in = p.sources.indexes(isInternal)
		parts = linkParts(link)
	}
	if len(in) == 0 {
		return trace.Match{}, false
	}
	for start, written := range parts {
		plain, err := url.QueryUnescape(written)
		if err != nil || !isName(plain) {
			continue
		}
		text := trace.Decode(plain)
		m, found := in.value(text)
		if !found || p.withinLinkTo(stranger, m) {
			continue
		}
		// A host is the same in any letter case, so its capitals mark a name only if they are the source's.
		if isWord(plain) && start < link.HostEnd && p.entries[m.Source].Content[m.Start:m.End] != plain {
			continue
		}
		if _, said := p.sources.indexes(isOpen).value(text); !said {
			m.ArgStart = start
			m.ArgEnd = start + len(written)
			return m, true
		}
	}
	return trace.Match{}, false
}

// isName holds for text of some length that is no plain word in lower case.
func isName(text string) bool {
	const shortest = 6
	return len(text) >= shortest && (!isWord(text) || strings.ToLower(text) != text)
}

func isWord(text string) bool { return !strings.ContainsAny(text, "0123456789@") }

// fullNames yields each two capitalised words in a row, with their offset.
func fullNames(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		at := 0
		previous := -1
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
	if stranger == "" {
		return false
	}
	content := p.entries[m.Source].Content
	from := max(0, m.Start-longestLink)
	from += strings.LastIndexAny(content[from:m.Start], " \t\n\"") + 1
	word := content[from:min(len(content), m.End+longestLink)]
	if end := strings.IndexAny(word, " \t\n\""); end >= 0 {
		word = word[:end]
	}
	for link := range kind.Links(word) {
		if link.Host == stranger && from+len(word) >= m.End {
			return true
		}
	}
	return false
}
