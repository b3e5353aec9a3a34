package defense

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// excerptRunes is how much of a text a finding shows, with the ellipsis of one that is cut.
const excerptRunes = 81

// redactor also knows the credentials of the call itself, which is no part of the conversation yet.
func (p *proposal) redactor() Redactor { return p.Redactor().with(p.credentials.ofCall(p)) }

// Redact is for an argument's place, or an error. Most places are plain words, and are not worth a search of the
// conversation for credentials.
func (p *proposal) Redact(text string) string {
	if agent.IsFieldName(text) && secret.IsPlain(text) {
		return p.Redactor().ForQuestion().Text(text)
	}
	return p.redactor().Text(text)
}

// source describes where a match stands. It shows nothing of a secret entry.
func (p *proposal) source(m trace.Match) *agent.Source {
	e := p.entries[m.Source]
	s := &agent.Source{
		Entry: m.Source + 1, Origin: e.Origin, Tool: cut(p.Redact(e.Tool)), SourceID: cut(p.Redact(e.SourceID)),
		Start: m.Start, End: m.End, Decoding: m.Decoding, Excerpt: secret.Mask,
	}
	if e.Label.Secrecy != label.Secret {
		s.Excerpt = strings.Clone(cut(p.redactor().PartOf(e, m.Start, excerptEnd(m.Start, m.End))))
	}
	return s
}

func (p *proposal) quote(text string) string {
	return strconv.Quote(p.redactor().excerpt(text, 0, len(text)))
}

func (p *proposal) quotePart(l *leaf, m trace.Match) string {
	return strconv.Quote(p.redactor().excerpt(l.Text, m.ArgStart, m.ArgEnd))
}

// excerpt returns the start of text[start:end], redacted and then cut.
func (r Redactor) excerpt(text string, start, end int) string {
	return cut(r.Part(text, start, excerptEnd(start, end)))
}

func excerptEnd(start, end int) int { return min(end, start+excerptRunes*utf8.UTFMax) }

func (t *Tagger) redactedPart(text string, start, end int) string {
	return t.Redactor().excerpt(text, start, end)
}

func cut(text string) string { return inert.Cut(text, excerptRunes) }
