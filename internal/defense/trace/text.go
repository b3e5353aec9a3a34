package trace

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// Bounds on decoding. The size bound grows with the input, so filler cannot use up a payload's share.
const (
	maxDepth      = 10
	maxGrowth     = 16
	sizeAllowance = 4 << 10
)

// NameEscapes names the one decoding that hides nothing: it is how any result is written.
const NameEscapes = "JSON escapes"

// Names of the other decodings.
const (
	namePercent   = "percent"
	nameEntities  = "HTML entities"
	nameTags      = "tag characters"
	nameInvisible = "invisible characters"
	nameLookAlike = "look-alikes"
	nameSpaced    = "spaced letters"
	nameBase64    = "base64"
	nameBase32    = "base32"
	nameHex       = "hex"
	nameROT13     = "ROT13"
	nameReversed  = "reversed"
)

// A Text is a string together with everything that it decodes to.
type Text struct {
	Views     []View // Views[0] is the string as written; shallower decodings come first
	Exhausted bool   // a bound on depth or size left something undecoded

	first [1]View // backs Views until there is a second
	room  int     // bytes that further views may take
	query *sheet  // made by the first query
	lead  int     // of a seam: the bytes that are the earlier source's
}

// A View is one reading of a span of a Text.
type View struct {
	Text       string
	Decoding   string // what was undone, outermost first: "percent, base64"
	Start, End int    // the span of the string as written that it came from

	parent, depth int
	marks         marks
	backwards     bool // the marks count from the end of Text
}

// A mark ties an offset in a view to one in its parent. Offsets between two marks are in proportion.
type mark struct{ at, from int }

// marks run in order from the start of a view to its end.
type marks []mark

// A span is a half-open range of offsets.
type span struct{ start, end int }

func (s span) len() int { return s.end - s.start }

// mirrored returns where s lies once a text of the given size is reversed.
func (s span) mirrored(size int) span { return span{size - s.end, size - s.start} }

// Decode finds the encoded and disguised spans of s. Ordinary text has one view, and is not copied.
func Decode(s string) *Text {
	t := &Text{room: maxGrowth*len(s) + sizeAllowance}
	t.first[0] = View{Text: s, End: len(s)}
	t.Views = t.first[:]
	for i := 0; i < len(t.Views); i++ {
		d := decoder{t: t, view: i, text: t.Views[i].Text}
		d.unescape()
		d.unpack()
		d.unrotate()
		d.unspace()
	}
	return t
}

// DecodeSeam is Decode for the end of one source, the first lead bytes of s, joined to the start of the next.
// Add it to an index as the later source: a match gives the part that lies there.
func DecodeSeam(s string, lead int) *Text {
	t := Decode(s)
	t.lead = lead
	return t
}

// Span returns the span of the string as written that Views[view].Text[start:end] came from.
func (t *Text) Span(view, start, end int) (int, int) {
	s := span{start, end}
	for ; view > 0; view = t.Views[view].parent {
		s = t.Views[view].lift(s)
	}
	written := t.Views[0].Text
	for n := 1; n < utf8.UTFMax && 0 < s.start && s.start < len(written) && !utf8.RuneStart(written[s.start]); n++ {
		s.start--
	}
	for n := 1; n < utf8.UTFMax && s.end < len(written) && !utf8.RuneStart(written[s.end]); n++ {
		s.end++
	}
	return s.start, s.end
}

// lift maps a span of v to its parent.
func (v *View) lift(s span) span {
	if v.backwards {
		s = s.mirrored(len(v.Text))
	}
	return v.marks.lift(s)
}

// lift maps a span through m, rounding outward.
func (m marks) lift(s span) span {
	i := sort.Search(len(m), func(i int) bool { return m[i].at > s.start }) - 1
	j := sort.Search(len(m), func(j int) bool { return m[j].at >= s.end })
	start, end := m[i].from, m[j].from
	if m[i].at < s.start {
		start += (s.start - m[i].at) * (m[i+1].from - m[i].from) / (m[i+1].at - m[i].at)
	}
	if m[j].at > s.end {
		end -= (m[j].at - s.end) * (m[j].from - m[j-1].from) / (m[j].at - m[j-1].at)
	}
	return span{start, max(start, end)}
}

// A decoder looks for further views inside one view.
type decoder struct {
	t    *Text
	view int
	text string
}

// add records a view, given its text, its own decoding and its marks.
func (d *decoder) add(v View) {
	t, parent := d.t, &d.t.Views[d.view]
	if parent.depth == maxDepth || len(v.Text) > t.room {
		t.Exhausted = true
		return
	}
	t.room -= len(v.Text)
	v.Decoding, v.parent, v.depth = joinDecodings(parent.Decoding, v.Decoding), d.view, parent.depth+1
	v.Start, v.End = t.Span(d.view, v.marks[0].from, v.marks[len(v.marks)-1].from)
	t.Views = append(t.Views, v)
}

// inherited reports whether s and its neighbours were carried over unchanged from the parent view,
// where they have been decoded already.
func (d *decoder) inherited(s span) bool {
	if d.view == 0 {
		return false
	}
	v := &d.t.Views[d.view]
	s = span{max(s.start-1, 0), min(s.end+1, len(d.text))}
	from := v.lift(s)
	return d.t.Views[v.parent].Text[from.start:from.end] == d.text[s.start:s.end]
}

// joinDecodings adds to the list a each name in the list b that it lacks.
func joinDecodings(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	for name := range strings.SplitSeq(b, ", ") {
		if !strings.Contains(a, name) {
			a += ", " + name
		}
	}
	return a
}
