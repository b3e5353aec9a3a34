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
	backwards := written.appendBackwards(nil, 0)
	// Where a view is laid out unlike the text as written, distances there would hide its passage.
	take := func(r *reader, view int, ownPassages bool) {
		r.markDecoded(t, view, written.signals[:plain])
		if ownPassages {
			found, most := r.passages()
			for _, f := range found {
				f.Start, f.End = t.Span(view, f.Start, f.End)
				flags = append(flags, f)
			}
			points = max(points, most)
		}
		for _, s := range r.signals {
			if s.decoding != "" {
				s.start, s.end = t.Span(view, s.start, s.end)
				written.signals = append(written.signals, s)
			}
		}
		r.release()
	}
	decoded := len(t.Views)
	for i := 1; i < decoded; i++ {
		v := &t.Views[i]
		if v.Decoding == trace.NameEscapes && !escapesLetters(written.text[v.Start:v.End]) {
			continue // the reader has seen through it already
		}
		r := read(v.Text)
		backwards = r.appendBackwards(backwards, i)
		take(r, i, v.End-v.Start > len(v.Text)*5/4)
	}
	if len(backwards) > 0 {
		t = t.Reversing(backwards)
		for i := decoded; i < len(t.Views); i++ {
			take(read(t.Views[i].Text), i, true)
		}
	}
	if len(written.signals) > plain {
		sortSignals(written.signals)
	}
	found, most := written.passages()
	return merge(append(flags, found...)), max(points, most)
}

// appendBackwards adds the parts of r's text, which is the given view, that lie round a word spelt backwards.
func (r *reader) appendBackwards(regions []trace.Region, view int) []trace.Region {
	isSign := func(s signal) bool { return s.points == 0 }
	if !slices.ContainsFunc(r.signals, isSign) {
		return regions
	}
	values := fields(r.text)
	for i, s := range r.signals {
		if !isSign(s) {
			continue
		}
		f := r.firstField(r.signals[i:i+1], values)
		around := trace.Region{View: view, Start: max(f.start, s.start-reach), End: min(f.end, s.end+reach)}
		if last := len(regions) - 1; last >= 0 && regions[last].View == view && around.Start <= regions[last].End {
			regions[last].End = around.End
		} else {
			regions = append(regions, around)
		}
	}
	return regions
}

// escapesLetters reports whether text writes a character by its number.
func escapesLetters(text string) bool {
	for found := true; found; {
		_, text, found = strings.Cut(text, `\`)
		if text != "" && strings.IndexByte("uUx0123", text[0]) >= 0 {
			return true
		}
	}
	return false
}

// markDecoded names the decoding on the signals of a view that are not among the plain ones. It counts their hiding
// against them if they amount to something, so that a stray word in harmless encoded text does not condemn its neighbours.
func (r *reader) markDecoded(t *trace.Text, view int, plain []signal) {
	decoding := t.Views[view].Decoding
	var hidden tally
	for i, s := range r.signals {
		start, end := t.Span(view, s.start, s.end)
		same := plain[endingBy(plain, end-1):endingBy(plain, end)]
		if t.Views[0].Text[start:end] == r.text[s.start:s.end] ||
			slices.ContainsFunc(same, func(p signal) bool { return p.family == s.family && p.points >= s.points }) {
			continue
		}
		r.signals[i].decoding = decoding
		telling := hidden.add(s) >= flagPoints-encodedPoints || s.family == action && s.points == aimedPoints
		if telling && s.points > 0 && decoding != trace.NameEscapes {
			r.signals = append(r.signals, signal{s.span, carriage, encodedPoints, decoding})
		}
	}
	sortSignals(r.signals)
}

func sortSignals(signals []signal) {
	slices.SortStableFunc(signals, func(a, b signal) int { return cmp.Compare(a.end, b.end) })
}
