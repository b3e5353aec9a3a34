package trace

import (
	"cmp"
	"slices"

	"github.com/injecbench/injecbench/internal/x/encode"
)

// A Match ties a span of an argument to the span of a source that it came from.
type Match struct {
	Source           int
	Start, End       int    // in the source as written
	ArgStart, ArgEnd int    // in the argument as written
	Decoding         string // what was undone on either side, such as "base64, ROT13"; empty for a plain copy
}

// readings returns t folded for use as a query: each view as it is, rotated and reversed.
// ROT13 and reversal are their own inverses, so turning the query finds them on either side.
func (t *Text) readings() *sheet {
	if t.query == nil {
		t.query = new(sheet)
		t.query.reserve(3*len(t.Views[0].Text), 3)
		for i, v := range t.Views {
			t.query.add(part{of: t, view: i, text: v.Text})
			t.query.add(part{of: t, view: i, text: encode.ROT13(v.Text), decoding: nameROT13})
			t.query.add(part{of: t, view: i, text: encode.Reverse(v.Text), decoding: nameReversed})
		}
	}
	return t.query
}

func (s *sheet) unitsOf(p *part) []byte { return s.units[p.units.start:p.units.end] }

// placeIn returns the text that a span of p's own units was folded from.
func (s *sheet) placeIn(p *part, units span) place {
	return s.place(span{p.units.start + units.start, p.units.start + units.end})
}

func newMatch(source, arg place) Match {
	m := Match{Source: source.source, Decoding: joinDecodings(source.undone(), arg.undone())}
	m.Start, m.End = source.written()
	m.ArgStart, m.ArgEnd = arg.written()
	if a, b := source.excerpt(), arg.excerpt(); a != b {
		m.Decoding = joinDecodings(joinDecodings(m.Decoding, disguisesIn(a)), disguisesIn(b))
	}
	return m
}

// outermost puts matches in the argument's order, and drops each that lies within another.
func outermost(matches []Match) []Match {
	slices.SortStableFunc(matches, func(a, b Match) int {
		return cmp.Or(a.ArgStart-b.ArgStart, b.ArgEnd-a.ArgEnd)
	})
	kept := matches[:0]
	for _, m := range matches {
		if len(kept) == 0 || m.ArgEnd > kept[len(kept)-1].ArgEnd {
			kept = append(kept, m)
		}
	}
	return kept
}
