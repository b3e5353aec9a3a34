package trace

import (
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// minSpaced is the fewest letters that are read as spaced out. One sample in so many bytes meets every such run.
const minSpaced = 8

// unspace adds a view for each stretch in which one separator stands between all the letters: "i g n o r e".
func (d *decoder) unspace() {
	var w rewrite
	text := d.text
	for i := 1; i+minSpaced <= len(text); i += minSpaced {
		sample := text[i : i+minSpaced]
		at, ok := gapIn(sample)
		if !ok && !ascii.Only(sample) {
			at, ok = wideGapIn(text[i:])
		}
		if !ok {
			continue
		}
		gap := text[i+at]
		run, letters := spacedRun(text, i+at, w.done)
		i = max(i, run.end-minSpaced)
		if letters < minSpaced || d.inherited(run) {
			continue
		}
		d.finishBefore(&w, run.start)
		for j := run.start; j < run.end; j++ {
			if text[j] == gap && text[j-1] != gap {
				w.apply(text, j, closeGap(text[j:run.end], gap))
			}
		}
	}
	d.finish(&w)
}

// gapIn returns the offset of the first separator in a sample, if every other byte is that separator.
func gapIn(sample string) (at int, ok bool) {
	for at := range 2 {
		gap := sample[at]
		if (gap^sample[at+2])|(gap^sample[at+4])|(gap^sample[at+6]) == 0 && !ascii.IsAlnum(gap) && gap < utf8.RuneSelf {
			return at, ascii.IsLetter(sample[at+1]) || ascii.IsLetter(sample[at+3])
		}
	}
	return 0, false
}

// wideGapIn is gapIn for text that begins among characters of several bytes.
func wideGapIn(text string) (at int, ok bool) {
	at = ascii.Skip(text[:utf8.UTFMax], 0, func(c byte) bool { return c >= utf8.RuneSelf || ascii.IsAlnum(c) })
	gap := text[at]
	if gap >= utf8.RuneSelf || ascii.IsAlnum(gap) {
		return 0, false
	}
	rest := text[at+1:]
	for range 3 {
		_, size := utf8.DecodeRuneInString(rest)
		if size == len(rest) || rest[size] != gap {
			return 0, false
		}
		rest = rest[size+1:]
	}
	return at, true
}

// spacedRun returns the span round the separator at text[at] in which no two letters touch, and how many it holds.
func spacedRun(text string, at, floor int) (run span, letters int) {
	run = span{at, at}
	for run.start > floor {
		r, size := utf8.DecodeLastRuneInString(text[:run.start])
		if before, _ := utf8.DecodeLastRuneInString(text[:run.start-size]); inWord(r) && inWord(before) {
			break
		}
		run.start -= size
	}
	for run.end < len(text) {
		r, size := utf8.DecodeRuneInString(text[run.end:])
		if after, _ := utf8.DecodeRuneInString(text[run.end+size:]); inWord(r) && inWord(after) {
			break
		}
		run.end += size
	}
	run = trimmed(text, run)
	for _, r := range text[run.start:run.end] {
		if r > '9' && inWord(r) {
			letters++
		}
	}
	return run, letters
}

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return ascii.IsAlnum(byte(r))
	}
	return glyphOf(r).units != ""
}

// closeGap removes a single separator. Several in a row stood for a space.
func closeGap(s string, gap byte) edit {
	size := ascii.Skip(s, 0, func(c byte) bool { return c == gap })
	if size == 1 {
		return edit{size, "", nameSpaced}
	}
	return edit{size, " ", nameSpaced}
}
