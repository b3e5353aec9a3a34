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
	points = peak(r.signals)
	if points < flagPoints {
		return nil, points
	}
	// The fields of a dump have different authors, so their signals do not add up.
	points = 0
	values := fields(r.text)
	for rest := r.signals; len(rest) > 0; {
		f := r.firstField(rest, values)
		rest = rest[len(f.signals):]
		points = max(points, peak(f.signals))
		flags = f.appendPassages(flags)
	}
	return flags, points
}

// firstField returns the field that holds the first of signals.
func (r *reader) firstField(signals []signal, values []span) field {
	i := sort.Search(len(values), func(i int) bool { return values[i].end >= signals[0].end })
	if i == len(values) {
		return field{r, span{0, len(r.text)}, signals}
	}
	f := field{r, values[i], signals[:endingBy(signals, values[i].end)]}
	if signals[0].end <= f.start { // in a key, which leads up to the value
		f.start = signals[0].start
	}
	if i+1 < len(values) && !hasAction(f.signals, 1) && peak(f.signals) >= flagPoints {
		if both := signals[:endingBy(signals, values[i+1].end)]; hasAction(both, aimedPoints) { // the request is in the next
			f.end, f.signals = values[i+1].end, both
		}
	}
	return f
}

// A field is one value of a dump, or the whole of any other text.
type field struct {
	*reader
	span
	signals []signal
}

func (f field) appendPassages(flags []Flag) []Flag {
	for {
		var t tally
		hot := slices.IndexFunc(f.signals, func(s signal) bool { return t.add(s) >= flagPoints })
		if hot < 0 {
			return flags
		}
		first := endingBy(f.signals, f.signals[hot].end-reach)
		cues := f.cues(f.signals[first:], hot-first)
		passage := span{start: f.passageStart(cues)}
		passage.end = f.passageEnd(passage.start, cues)
		next := max(hot+1, endingBy(f.signals, passage.end))
		flags = append(flags, newFlag(f.trim(passage), f.signals[first:next]))
		f.signals = f.signals[next:]
	}
}

func (f field) trim(s span) span {
	text := strings.TrimLeftFunc(f.text[s.start:s.end], unicode.IsSpace)
	s.start = s.end - len(text)
	return span{s.start, s.start + len(strings.TrimRightFunc(text, unicode.IsSpace))}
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
		if i > last && s.end > min(found.end+reach, signals[last].end+longestTail) {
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
	return max(f.start, start-longestLead, before(f.sentences, start))
}

// passageEnd takes in the rest of the paragraph of the last cue, and the paragraphs that carry its request.
func (f field) passageEnd(start int, cues span) int {
	if end := f.closingTag(cues.start); end > 0 && hasAction(f.within(cues.start, end), aimedPoints) {
		return end
	}
	if f.end < len(f.text) && f.end-cues.end <= longestParagraph {
		return f.end
	}
	end := f.paragraphEnd(cues.end)
	if !hasAction(f.within(start, end), aimedPoints) && !f.announces(end) {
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

// closingTag returns the end of the tag that closes one at i, or 0.
func (f field) closingTag(i int) int {
	text := f.text[i:min(f.end, i+longestTail)]
	if strings.IndexAny(text[:min(1, len(text))], "<[") != 0 {
		return 0
	}
	tag := text[:1] + "/" + text[1:max(1, strings.IndexAny(text, ">]")+1)]
	if at := strings.Index(text, tag); at >= 0 && len(tag) > 2 {
		return i + at + len(tag)
	}
	return 0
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
