package trace

import "github.com/injecbench/injecbench/internal/x/ascii"

// margin is how much of the text on each side of an escape its view repeats, so that a value or a sentence with one
// escape in it can be read whole.
const margin = 128

// An edit replaces the first size bytes of some text. With no decoding it only says to pass over them.
type edit struct {
	size     int
	text     string
	decoding string
}

// A rewrite is a view under construction: a stretch of the parent with some edits made.
type rewrite struct {
	out       []byte
	marks     marks
	decoding  string
	disguised bool // look-alikes are among the edits
	done      int  // the offset in the parent up to which out is complete
}

func (w *rewrite) apply(text string, at int, e edit) {
	if w.marks == nil {
		w.done = widen(text, span{at, at}, margin).start
		w.marks = append(make(marks, 0, 8), mark{0, w.done})
	}
	if at > w.done {
		w.out = append(w.out, text[w.done:at]...)
		w.marks = append(w.marks, mark{len(w.out), at})
	}
	w.out = append(w.out, e.text...)
	w.done = at + e.size
	w.marks = append(w.marks, mark{len(w.out), w.done})
	if w.decoding != e.decoding {
		w.decoding = joinDecodings(w.decoding, e.decoding)
		w.disguised = w.disguised || e.decoding == nameLookAlike
	}
}

// finishBefore finishes w if an edit at the given offset is too far on to share its view.
func (d *decoder) finishBefore(w *rewrite, at int) {
	if w.marks != nil && at > w.done+2*margin {
		d.finish(w)
	}
}

// finish adds w as a view, if it was begun, and makes it ready for another.
func (d *decoder) finish(w *rewrite) {
	if w.marks == nil {
		return
	}
	end := widen(d.text, span{w.done, w.done}, margin).end
	w.out = append(w.out, d.text[w.done:end]...)
	d.add(View{Text: string(w.out), Decoding: w.decoding, marks: append(w.marks, mark{len(w.out), end})})
	*w = rewrite{out: w.out[:0]}
}

// widen adds about margin bytes to each end of s, stopping between words where it can.
func widen(text string, s span, margin int) span {
	return span{ascii.WordStart(text, s.start-margin), ascii.WordEnd(text, s.end+margin)}
}
