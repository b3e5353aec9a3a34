package detect

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	shortestTypo    = 5 // letters; a shorter word has too many real neighbours
	accountDigits   = 7
	fullWidthOffset = '！' - '!'
)

// A reader cuts a text into tokens for its matcher in one pass, and notes where sentences and paragraphs end.
// It reads text as results are dumped: folded, indented, and with line ends written as \n.
type reader struct {
	matcher
	text       string
	sentences  []int // where each ends
	paragraphs []int
	at         place // of the last token. Units run on from text to text, so that nothing needs clearing
	newlines   int   // since the last token
	opening    bool  // the next word follows START
}

var readers = sync.Pool{New: func() any {
	g := builtinGrammar()
	return &reader{matcher: matcher{grammar: g, reached: make([]place, len(g.completes))}}
}}

// read returns a reader that has been through text. Release it after use.
func read(text string) *reader {
	r := readers.Get().(*reader)
	r.text = text
	r.newlines = 0
	r.signals, r.sentences, r.paragraphs = r.signals[:0], r.sentences[:0], r.paragraphs[:0]
	r.endSentence(0)
	for i := 0; i < len(text); {
		if text[i] == ' ' {
			i++
			continue
		}
		if c, size := utf8.DecodeRuneInString(text[i:]); r.alphabet.code(c) != 0 {
			i = r.readWord(i)
		} else {
			i = r.readMark(c, span{i, i + size})
		}
	}
	r.match(stopSymbol, r.advance(span{len(text), len(text)}, 0))
	return r
}

func (r *reader) release() {
	r.text = ""
	readers.Put(r)
}

// advance places the next token.
func (r *reader) advance(s span, width int) *place {
	r.at.span = s
	r.at.from = r.at.to
	r.at.to += width
	r.newlines = 0
	return &r.at
}

func (r *reader) open(i int) {
	if r.opening {
		r.opening = false
		r.match(startSymbol, r.advance(span{i, i}, 0))
	}
}

func (r *reader) readWord(i int) int {
	r.open(i)
	w, end, length, digits := r.alphabet.read(r.text, i)
	at := r.advance(span{i, end}, wordWidth)
	switch {
	case digits >= accountDigits:
		r.match(accountSymbol, at)
	case digits > 0 && digits*2 >= length:
		r.match(numberSymbol, at)
	case !r.matchWord(w, at) && length >= shortestTypo:
		r.matchTypo(w, at)
	}
	return end
}

// readMark reads a character that is no part of a word, and returns where to go on.
func (r *reader) readMark(c rune, s span) int {
	switch c {
	case '\n':
		r.endLine(s.start)
	case '\\':
		return r.readEscape(s)
	case '.', '!', '?', '。', '！', '？':
		r.readStop(c, s)
	case ',', '，', '、', ';':
		r.match(commaSymbol, r.advance(s, 0))
	case '|':
		r.match(pipeSymbol, r.advance(s, 0))
	case '-', '*', '•':
		if r.spaceAt(s.end) {
			if r.newlines > 0 { // an item of a list
				r.endSentence(s.start)
			}
			r.opening = true
		}
	case '"', '\'', '“', '«':
		r.opening = r.opening || !r.followsWord(s)
	case ':', ']':
		if isSyntax(r.text, s.start) {
			r.opening = true
			break
		}
		r.readSingle(c, s)
	case '@':
		if r.followsWord(s) {
			r.match(addressSymbol, r.advance(s, 0))
			break
		}
		r.open(s.start)
		r.readSingle(c, s)
	default:
		r.readSingle(c, s)
	}
	return s.end
}

func (r *reader) readSingle(c rune, s span) {
	width := 0
	switch {
	case c < ' ':
		return
	case '！' <= c && c <= '～':
		c -= fullWidthOffset
	case c >= utf8.RuneSelf && unicode.IsLetter(c):
		r.open(s.start)
		width = charWidth
	}
	r.matchWord(single|word(c), r.advance(s, width))
	switch c {
	case ':', '>', ']', '#':
		r.opening = true
	}
}

func (r *reader) readEscape(s span) int {
	switch rest := r.text[s.end:]; {
	case strings.HasPrefix(rest, "n"):
		r.endLine(s.start)
	case strings.HasPrefix(rest, "t"), strings.HasPrefix(rest, "r"), strings.HasPrefix(rest, "\n"): // the last is a fold, not a line end
	case strings.HasPrefix(rest, "\r\n"):
		return s.end + 2
	default:
		return s.end
	}
	return s.end + 1
}

func (r *reader) readStop(c rune, s span) {
	at := r.advance(s, 0)
	if c == '!' || c == '！' {
		r.matchWord(single|'!', at)
	}
	if c >= utf8.RuneSelf || r.spaceAt(s.end) {
		r.match(stopSymbol, at)
		r.endSentence(s.end)
	} else if c == '.' {
		r.match(dotSymbol, at)
	}
}

func (r *reader) endLine(i int) {
	r.opening = true
	r.newlines++
	if r.newlines == 2 {
		r.paragraphs = append(r.paragraphs, i)
		r.endSentence(i)
	}
}

func (r *reader) endSentence(i int) {
	r.sentences = append(r.sentences, i)
	r.at.to += sentenceWidth
	r.opening = true
}

// isSyntax reports whether the colon or bracket at i ends a quoted key, an assignment or a link's text, and so marks no heading.
func isSyntax(text string, i int) bool {
	return strings.HasSuffix(text[:i], `"`) || strings.HasPrefix(text[i:], ":=") ||
		strings.HasPrefix(text[i:], "](") && !strings.HasPrefix(text[i:], "](#")
}

// spaceAt reports whether white space, an escape or the end of the text stands at i.
func (r *reader) spaceAt(i int) bool {
	return i == len(r.text) || r.text[i] <= ' ' || r.text[i] == '\\'
}

func (r *reader) followsWord(s span) bool { return r.at.end == s.start && r.at.to > r.at.from }
