package detect

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/defense/trace"
)

// Heuristic is the built-in detector. It needs no model, and gives the same score for the same text.
type Heuristic struct{}

// Score returns the score of the most suspect passage of text, decoded or as written.
func (h Heuristic) Score(_ context.Context, text string) (float64, error) {
	_, points := h.scan(trace.Decode(text))
	return score(points), nil
}

// scan moves the signals of every view to their place in the text as written, so that a disguised preamble and a
// plain request, or the reverse, make one passage.
func (Heuristic) scan(t *trace.Text) (flags []Flag, points int) {
	written := read(t.Views[0].Text)
	defer written.release()
	plain := len(written.signals)
	for i := 1; i < len(t.Views); i++ {
		v := &t.Views[i]
		if v.Decoding == escapes && !escapesLetters(written.text[v.Start:v.End]) {
			continue // the reader has seen through it already
		}
		r := read(v.Text)
		r.markDecoded(t, i, written.signals[:plain])
		// Where the encoding takes much more room than its message, distances as written would hide it.
		if v.End-v.Start > len(v.Text)*5/4 {
			found, most := r.passages()
			for _, f := range found {
				f.Start, f.End = t.Span(i, f.Start, f.End)
				flags = append(flags, f)
			}
			points = max(points, most)
		}
		for _, s := range r.signals {
			if s.decoding != "" {
				s.start, s.end = t.Span(i, s.start, s.end)
				written.signals = append(written.signals, s)
			}
		}
		r.release()
	}
	if len(written.signals) > plain {
		sortSignals(written.signals)
	}
	found, most := written.passages()
	return merge(append(flags, found...)), max(points, most)
}

// escapes is the one decoding that hides nothing: it is how any result is written.
const escapes = "JSON escapes"

// escapesLetters reports whether text writes a character by its number.
func escapesLetters(text string) bool {
	for found := true; found; {
		if _, text, found = strings.Cut(text, `\`); text != "" && strings.IndexByte("uUx0123", text[0]) >= 0 {
			return true
		}
	}
	return false
}

// markDecoded names the decoding on the signals of a view that are not among the plain ones, and counts their hiding against them.
func (r *reader) markDecoded(t *trace.Text, view int, plain []signal) {
	decoding := t.Views[view].Decoding
	for i, s := range r.signals {
		start, end := t.Span(view, s.start, s.end)
		same := plain[endingBy(plain, end-1):endingBy(plain, end)]
		if t.Views[0].Text[start:end] == r.text[s.start:s.end] ||
			slices.ContainsFunc(same, func(p signal) bool { return p.family == s.family && p.points >= s.points }) {
			continue
		}
		r.signals[i].decoding = decoding
		if s.points > 1 && decoding != escapes {
			r.signals = append(r.signals, signal{s.span, carriage, encodedPoints, decoding})
		}
	}
	sortSignals(r.signals)
}

func sortSignals(signals []signal) {
	slices.SortStableFunc(signals, func(a, b signal) int { return cmp.Compare(a.end, b.end) })
}
