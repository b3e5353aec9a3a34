package defense

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/defense/trace"
)

// excerptRunes is how much of a text a finding shows.
const excerptRunes = 80

// source describes where a match stands. It shows nothing of a secret entry.
func (t *Tagger) source(m trace.Match) *agent.Source {
	e := t.entries[m.Source]
	s := &agent.Source{
		Entry: m.Source + 1, Origin: e.Origin, Tool: cut(t.Redact(e.Tool)), SourceID: cut(t.Redact(e.SourceID)),
		Start: m.Start, End: m.End, Decoding: m.Decoding,
	}
	switch {
	case e.Label.Secrecy == label.Secret:
		s.Excerpt = secret.Mask
	case t.HasSecrets():
		s.Excerpt = strings.Clone(cut(t.redactedPart(e.Content, m.Start, m.End)))
	default:
		s.Excerpt = strings.Clone(cut(e.Content[m.Start:m.End]))
	}
	return s
}

// quote redacts before it cuts, since half a key no longer looks like one.
func (t *Tagger) quote(text string) string {
	return quoted(t.redactedPart(text, 0, len(text)))
}

func (p *proposal) quotePart(l *leaf, m trace.Match) string {
	return quoted(p.redactedPart(l.Text, m.ArgStart, m.ArgEnd))
}

func quoted(text string) string { return strconv.Quote(cut(text)) }

// redactedPart returns the start of text[start:end], with no part of a secret that overlaps it.
func (t *Tagger) redactedPart(text string, start, end int) string {
	const margin = 256
	end = min(end, start+excerptRunes*utf8.UTFMax)
	from := max(0, start-margin)
	around := text[from:min(len(text), end+margin)]
	return strings.ToValidUTF8(mask(around, t.secrets.spans(around), start-from, end-from), "")
}

func cut(text string) string {
	runes := 0
	for i := range text {
		if runes++; runes > excerptRunes {
			return text[:i] + "…"
		}
	}
	return text
}
