package defense

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/x/ascii"
)

// seamReach is about how many bytes on each side of a seam are read together.
const seamReach = 400

// addSeam takes in the text round the start of the last entry, if that carries on from the one before: a model reads a
// value or an injection whole, though it was cut in two. It returns that text or nil, and how much of it comes first.
func (t *Tagger) addSeam(beforeIsCutShort func() bool) (seam *trace.Text, lead int) {
	id := len(t.entries) - 1
	if id == t.first || id == t.atLastCall || !t.continues(id, beforeIsCutShort) {
		return nil, 0
	}
	before, after := t.entries[id-1].Content, t.entries[id].Content
	before = before[ascii.WordStart(before, len(before)-seamReach):]
	seam = trace.DecodeSeam(before+after[:ascii.WordStart(after, seamReach)], len(before))
	t.sources.add(id, t.entries[id], seam)
	return seam, len(before)
}

// continues reports whether an entry and the one before are outside content from one source, and the first is unfinished.
func (t *Tagger) continues(id int, beforeIsCutShort func() bool) bool {
	a, b := &t.entries[id-1], &t.entries[id]
	sameSource := a.Label == b.Label && a.Origin == b.Origin && a.Tool == b.Tool && a.CallID == b.CallID
	if !b.Outside || !sameSource || a.Content == "" {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(a.Content))
	next, _ := utf8.DecodeRuneInString(b.Content)
	finished := strings.ContainsRune(".!?。！？]}", last)
	return !finished || unicode.IsLower(next) || unicode.IsDigit(next) || beforeIsCutShort()
}
