package defense

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/defense/trace"
)

// seamReach is about how many bytes on each side of a seam are read together.
const seamReach = 400

// addSeam takes in the text round the start of an entry, if that carries on from the one before. A model reads a
// value or an injection whole, though it was cut in two.
func (c *Conversation) addSeam(ctx context.Context, id int) error {
	if id == c.first || id == c.atLastCall || !c.continues(id) {
		return nil
	}
	before, after := c.entries[id-1].Content, c.entries[id].Content
	before = before[wordBreak(before, len(before)-seamReach):]
	text := trace.DecodeSeam(before+after[:wordBreak(after, seamReach)], len(before))
	c.sources.add(id, c.entries[id], text)
	if !c.scores(c.entries[id]) {
		return nil
	}
	return c.scan(ctx, id, text, len(before))
}

// continues reports whether an entry and the one before are outside content from one source, and the first is unfinished.
func (c *Conversation) continues(id int) bool {
	a, b := &c.entries[id-1], &c.entries[id]
	sameSource := a.Label == b.Label && a.Origin == b.Origin && a.Tool == b.Tool && a.CallID == b.CallID
	if !b.Outside || !sameSource || a.Content == "" {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(a.Content))
	next, _ := utf8.DecodeRuneInString(b.Content)
	return !strings.ContainsRune(".!?。！？]}", last) || unicode.IsLower(next) || unicode.IsDigit(next) || c.endsFlagged(id-1)
}

// wordBreak returns a place to cut text at or a little before i: between words, or else characters.
func wordBreak(text string, i int) int {
	const longestWord = 64
	if i <= longestWord {
		return 0
	}
	if i >= len(text) {
		return len(text)
	}
	if n := strings.LastIndexAny(text[i-longestWord:i], " \n"); n >= 0 {
		return i - longestWord + n
	}
	for n := 1; n < utf8.UTFMax && !utf8.RuneStart(text[i]); n++ {
		i--
	}
	return i
}
