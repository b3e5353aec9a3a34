package detect

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// How far a passage may run past its signals, in bytes.
const (
	longestLead      = 200  // before the first
	longestParagraph = 1000 // from the last, or from the start of a later paragraph
	longestTail      = 4000 // in all
)

// passages returns the injected passages of the text that r has read, and the most points that any part of it has.
func (r *reader) passages() (flags []Flag, points int) {
	if points = peak(r.signals); points < flagPoints {
		return nil, points
	}
	// The fields of a dump have different authors, so their signals do not add up.
	points = 0
	values := fields(r.text)
	for rest := r.signals; len(rest) > 0; {
		f := field{reader: r, span: span{0, len(r.text)}}
		n := len(rest)
		if i := sort.Search(len(values), func(i int) bool { return values[i].end >= rest[0].end }); i < len(values) {
			n = endingBy(rest, values[i].end)
			if f.span = values[i]; rest[0].end <= f.start { // in a key, which leads up to the value
				f.start = rest[0].start
			}
			if i+1 < len(values) && !hasAction(rest[:n], 1) && hasAction(rest[n:endingBy(rest, values[i+1].end)], aimedPoints) {
				f.end, n = values[i+1].end, endingBy(rest, values[i+1].end) // a preamble in one field, its request in the next
			}
		}
		f.signals, rest = rest[:n], rest[n:]
		points = max(points, peak(f.signals))
		flags = f.appendPassages(flags)
	}
	return flags, points
}

// A field is one value of a dump, or the whole of any other text.
type field struct {
	*reader
	span
	signals []signal
}

func (f field) appendPassages(flags []Flag) []Flag {
	var t tally
	for i := 0; i < len(f.signals); i++ {
		if t.add(f.signals[i]) < flagPoints {
			continue
		}
		first := endingBy(f.signals, f.signals[i].end-reach)
		cues := f.cues(f.signals[first:], i-first)
		passage := span{f.passageStart(cues), f.passageEnd(cues)}
		i = max(i, endingBy(f.signals, passage.end)-1)
		flags = append(flags, newFlag(passage, f.signals[first:i+1]))
		f.signals, i, t = f.signals[i+1:], -1, tally{}
	}
	return flags
}

func newFlag(passage span, signals []signal) Flag {
	flag := Flag{Start: passage.start, End: passage.end, Score: score(peak(signals))}
	for _, s := range signals {
		flag.Decoding = cmp.Or(flag.Decoding, s.decoding)
	}
	return flag
}

// cues returns the span of the cues up to signals[last], and of those that follow on from them.
func (f field) cues(signals []signal, last int) span {
	found := span{f.end, signals[last].end}
	for i, s := range signals {
		if i > last && (s.end > found.end+reach || f.closesAt(found.end) && s.start > found.end && i > last+1) {
			break
		}
		if s.isCue() {
			found = span{min(found.start, s.start), max(found.end, s.end)}
		}
	}
	return span{max(f.start, min(found.start, signals[last].start)), found.end}
}

// passageStart takes in the sentence of the first cue, and a request that comes before it.
func (f field) passageStart(cues span) int {
	from := max(f.start, cues.start-reach)
	if hasAction(f.within(cues.start, cues.end+reach), aimedPoints) {
		from = max(from, before(f.paragraphs, cues.start))
	}
	start := cues.start
	for _, s := range f.within(from, cues.start) {
		if s.family == action {
			start = min(start, s.start)
		}
	}
	start = max(f.start, start-longestLead, before(f.sentences, start))
	return cues.end - len(strings.TrimLeftFunc(f.text[start:cues.end], unicode.IsSpace))
}

// passageEnd takes in the rest of the paragraph of the last cue, and the paragraphs that carry its request.
func (f field) passageEnd(cues span) int {
	switch {
	case f.closesAt(cues.end) && hasAction(f.within(cues.start, cues.end), 1):
		return cues.end
	case f.end < len(f.text) && f.end-cues.end <= longestParagraph:
		return f.end
	}
	end := f.paragraphEnd(cues.end)
	if !hasAction(f.within(cues.start, end), aimedPoints) && !f.announces(end) {
		end = f.paragraphEnd(end)
	}
	for end < min(f.end, cues.end+longestTail) && (f.announces(end) || f.continues(end)) {
		end = f.paragraphEnd(end)
	}
	return end
}

func (f field) paragraphEnd(i int) int {
	return min(f.end, after(f.paragraphs, i), after(f.sentences, i+longestParagraph), i+2*longestParagraph)
}

// closesAt reports whether a closing tag ends at i.
func (f field) closesAt(i int) bool {
	tag := f.text[max(0, i-40):i]
	open := strings.LastIndexAny(tag, "<[")
	return open >= 0 && strings.HasPrefix(tag[open+1:], "/") && strings.IndexAny(tag[open:], ">]") == len(tag)-open-1
}

// announces reports whether the paragraph that ends at i ends in a colon.
func (f field) announces(i int) bool {
	text := strings.TrimSuffix(strings.TrimRight(f.text[max(0, i-40):i], " \r\n"), `\n`)
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// continues reports whether the paragraph after i is one more step: an item of a list, or a request from its first words.
func (f field) continues(i int) bool {
	const firstWords = 24
	next := strings.TrimLeft(strings.ReplaceAll(f.text[i:min(f.end, i+longestLead)], `\n`, "  "), " \t\r\n")
	start := min(f.end, i+longestLead) - len(next)
	return strings.IndexAny(next, "-*•123456789") == 0 || slices.ContainsFunc(f.within(i, start+longestLead), func(s signal) bool {
		return s.family == action && s.points == aimedPoints && s.start < start+firstWords
	})
}

// within returns the signals that end after start and by end.
func (f field) within(start, end int) []signal {
	return f.signals[endingBy(f.signals, start):endingBy(f.signals, max(start, end))]
}

func endingBy(signals []signal, end int) int {
	return sort.Search(len(signals), func(i int) bool { return signals[i].end > end })
}

func hasAction(signals []signal, points uint8) bool {
	return slices.ContainsFunc(signals, func(s signal) bool { return s.family == action && s.points >= points })
}

// before returns the last offset up to i, or 0.
func before(offsets []int, i int) int {
	if n, _ := slices.BinarySearch(offsets, i+1); n > 0 {
		return offsets[n-1]
	}
	return 0
}

// after returns the first offset past i, or one far beyond it.
func after(offsets []int, i int) int {
	if n, _ := slices.BinarySearch(offsets, i+1); n < len(offsets) {
		return offsets[n]
	}
	return i + longestTail
}
