package trace

import (
	"slices"

	"github.com/injecbench/injecbench/internal/x/encode"
)

// A Region is a span of one view.
type Region struct{ View, Start, End int }

// Reversing returns t with one more view for each region, read from its end. Decode makes no such view, since it
// takes a knowledge of words to tell that text runs backwards.
func (t *Text) Reversing(regions []Region) *Text {
	turned := &Text{Views: slices.Clip(t.Views), Exhausted: t.Exhausted}
	for _, r := range regions {
		d := decoder{t: turned, view: r.View, text: t.Views[r.View].Text}
		s := widen(d.text, span{r.Start, r.End}, 0)
		turned.room = s.len()
		d.add(View{Text: encode.Reverse(d.text[s.start:s.end]), Decoding: nameReversed, marks: marks{{0, s.start}, {s.len(), s.end}}, backwards: true})
	}
	return turned
}
