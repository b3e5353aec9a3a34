package defense

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/label"
	"github.com/injecbench/injecbench/internal/secret"
)

// secrets indexes all that is secret in a conversation: the values and passages of secret entries,
// and keys of a well-known format wherever they stood.
type secrets struct {
	values   trace.SecretIndex
	places   []trace.Match // where each of the values stood
	passages trace.Index
}

func (s *secrets) add(id int, t Tagged, text *trace.Text) {
	find := secret.Find
	if t.Label.Secrecy == label.Secret {
		s.passages.Add(id, text)
		find = secret.Values
	}
	for i, view := range text.Views {
		for _, span := range find(view.Text) {
			s.values.Add(len(s.places), trace.Decode(view.Text[span.Start:span.End]))
			start, end := text.Span(i, span.Start, span.End)
			s.places = append(s.places, trace.Match{Source: id, Start: start, End: end})
		}
	}
}

// noSource marks a key that is known by its format alone.
const noSource = -1

// in yields each part of text that is secret, whole, in part or encoded. Passages that also stand in except
// do not count; a secret value always does.
func (s *secrets) in(text *trace.Text, except ...*trace.Index) iter.Seq[trace.Match] {
	return func(yield func(trace.Match) bool) {
		for m := range s.values.Parts(text) {
			place := s.places[m.Source]
			m.Source, m.Start, m.End = place.Source, place.Start, place.End
			if !yield(m) {
				return
			}
		}
		for m := range s.passages.Copies(text, except...) {
			if !yield(m) {
				return
			}
		}
		for i, view := range text.Views {
			for _, span := range secret.Find(view.Text) {
				start, end := text.Span(i, span.Start, span.End)
				if !yield(trace.Match{Source: noSource, ArgStart: start, ArgEnd: end, Decoding: view.Decoding}) {
					return
				}
			}
		}
	}
}

func (s *secrets) holds(text *trace.Text) bool {
	for range s.in(text) {
		return true
	}
	return false
}

// spans returns the secret parts of text, in order.
func (s *secrets) spans(text string) []trace.Match {
	const shortestSecret = 4
	if len(text) < shortestSecret {
		return nil
	}
	return slices.SortedFunc(s.in(trace.Decode(text)), func(a, b trace.Match) int { return cmp.Compare(a.ArgStart, b.ArgStart) })
}

// Redact hides keys of a well-known format, and every part of the conversation's secrets so far, encoded too.
func (c *Conversation) Redact(text string) string {
	return mask(text, c.secrets.spans(text), 0, len(text))
}

// mask returns text[start:end] with one mask in place of each run of spans.
func mask(text string, spans []trace.Match, start, end int) string {
	if len(spans) == 0 {
		return text[start:end]
	}
	var b strings.Builder
	for _, span := range spans {
		if span.ArgEnd <= start || span.ArgStart >= end {
			continue
		}
		if span.ArgStart > start || b.Len() == 0 {
			b.WriteString(text[start:max(start, span.ArgStart)])
			b.WriteString(secret.Mask)
		}
		start = span.ArgEnd
	}
	b.WriteString(text[min(start, end):end])
	return b.String()
}
