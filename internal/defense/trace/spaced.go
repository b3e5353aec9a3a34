package trace

import "unicode/utf8"

// minSpaced is the fewest letters that are read as spaced out. One sample in so many bytes meets every such run.
const minSpaced = 8

// unspace adds a view for each stretch in which one separator stands between all the letters: "i g n o r e".
func (d *decoder) unspace() {
	var w rewrite
	text := d.text
	for i := 1; i+minSpaced <= len(text); i += minSpaced {
		at, ok := gapIn(text[i : i+minSpaced])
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
		if (gap^sample[at+2])|(gap^sample[at+4])|(gap^sample[at+6]) == 0 && !isAlnum(gap) && gap < utf8.RuneSelf {
			return at, isLetter(sample[at+1]) || isLetter(sample[at+3])
		}
	}
	return 0, false
}

// spacedRun returns the span round the separator at text[at] in which no two letters touch, and how many it holds.
func spacedRun(text string, at, floor int) (run span, letters int) {
	alone := func(i int) bool {
		return text[i] < utf8.RuneSelf && (!isAlnum(text[i]) || !isAlnum(byteAt(text, i-1)) && !isAlnum(byteAt(text, i+1)))
	}
	run = span{at, at}
	for run.start > floor && alone(run.start-1) {
		run.start--
	}
	for run.end < len(text) && alone(run.end) {
		run.end++
	}
	run = trimmed(text, run)
	for _, c := range []byte(text[run.start:run.end]) {
		if isLetter(c) {
			letters++
		}
	}
	return run, letters
}

// closeGap removes a single separator. Several in a row stood for a space.
func closeGap(s string, gap byte) edit {
	size := skip(s, 0, func(c byte) bool { return c == gap })
	if size == 1 {
		return edit{size, "", nameSpaced}
	}
	return edit{size, " ", nameSpaced}
}
