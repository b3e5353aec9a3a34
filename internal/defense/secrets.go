package defense

import (
	"slices"

	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/defense/trace"
)

// secrets indexes all that is secret in a conversation: the values and passages of secret entries,
// and keys of a well-known format wherever they stood.
type secrets struct {
	values   trace.SecretIndex
	passages trace.Index
	places   []place // where each value and passage stood, by its number as a source
}

type place struct{ entry, start, end int }

// add takes in an entry's keys, and all that is confidential in its secret parts.
func (s *secrets) add(entry int, text *trace.Text, parts []secret.Span) {
	s.addValues(entry, 0, text, secret.Find)
	for _, part := range parts {
		decoded := decodeSpan(text, part)
		s.addValues(entry, part.Start, decoded, secret.Values)
		for _, passage := range secret.Passages(decoded.Views[0].Text) {
			s.passages.Add(len(s.places), decodeSpan(decoded, passage))
			s.places = append(s.places, place{entry, part.Start + passage.Start, part.Start + passage.End})
		}
	}
}

// decodeSpan decodes a span of text as written, unless that is all of it.
func decodeSpan(text *trace.Text, span secret.Span) *trace.Text {
	if written := text.Views[0].Text; span.End-span.Start < len(written) {
		return trace.Decode(written[span.Start:span.End])
	}
	return text
}

func (s *secrets) addValues(entry, offset int, text *trace.Text, find func(string) []secret.Span) {
	for i, view := range text.Views {
		for _, span := range find(view.Text) {
			s.values.Add(len(s.places), trace.Decode(view.Text[span.Start:span.End]))
			start, end := text.Span(i, span.Start, span.End)
			s.places = append(s.places, place{entry, offset + start, offset + end})
		}
	}
}

// noSource marks a key that is known by its format alone.
const noSource = -1

// in returns each part of text that is secret, whole, in part or encoded. Passages that also stand in except
// do not count; a secret value always does.
func (s *secrets) in(text *trace.Text, except ...*trace.Index) []trace.Match {
	var found []trace.Match
	if s.exist() {
		found = slices.AppendSeq(slices.Collect(s.values.Parts(text)), s.passages.Copies(text, except...))
	}
	for i, m := range found {
		at := s.places[m.Source]
		found[i].Source, found[i].Start, found[i].End = at.entry, at.start, at.end
	}
	for i, view := range text.Views {
		for _, span := range secret.Find(view.Text) {
			start, end := text.Span(i, span.Start, span.End)
			found = append(found, trace.Match{Source: noSource, ArgStart: start, ArgEnd: end, Decoding: view.Decoding})
		}
	}
	return found
}

func (s *secrets) holds(text *trace.Text) bool { return len(s.in(text)) > 0 }

// exist reports whether some entry holds a secret that the gate guards. Named credentials do not count.
func (s *secrets) exist() bool { return len(s.places) > 0 }
