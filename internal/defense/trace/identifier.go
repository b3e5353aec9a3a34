package trace

import (
	"strings"
	"unicode/utf8"
)

// An identifier is a span of text that names one thing, so that sharing it with a source is no accident.
type identifier struct {
	span         // from its first letter or digit to its last, less a link's scheme
	written span // with the scheme, or the slash that begins a path
	spelt   bool // an address, link or path, in which punctuation matters
}

const (
	minNumber    = 7 // digits in a number written as one word
	minGrouped   = 9 // digits in a number written in groups
	maxGroups    = 9
	minCode      = 8
	minHost      = 8
	minPath      = 6
	maxGroupSize = 8
)

// telltales are the bytes of which every identifier has at least one.
var telltales = byteSet(func(c byte) bool { return isDigit(c) || strings.IndexByte(`@./\`, c) >= 0 })

// eachIdentifier offers take the identifiers of text, in order. Where groups of digits can be read in several ways,
// it offers the longest first, and goes on after the first that is taken.
func eachIdentifier(text string, take func(identifier) bool) {
	set := telltales()
	for done, i := 0, seek(text, 0, set); i < len(text); i = seek(text, done, set) {
		word := wordAround(text, i, done)
		done = word.end
		if end, ok := takeGroups(text, word, take); ok {
			done = end
		} else if id, ok := identify(text, word); ok {
			take(id)
		}
	}
}

// wordAround returns the run of characters round text[i] that could be one identifier, going back no further than floor.
func wordAround(text string, i, floor int) span {
	word := span{i, i}
	for word.start > floor {
		r, size := utf8.DecodeLastRuneInString(text[:word.start])
		if !inIdentifier(r) {
			break
		}
		word.start -= size
	}
	for word.end < len(text) {
		r, size := utf8.DecodeRuneInString(text[word.end:])
		if !inIdentifier(r) {
			break
		}
		word.end += size
	}
	return word
}

func inIdentifier(r rune) bool {
	if r < utf8.RuneSelf {
		return isAlnum(byte(r)) || strings.ContainsRune(`@./\:_-+~%`, r)
	}
	g := glyphOf(r)
	return g.accent || g.units != "" && !g.unspaced
}

// trimmed returns word less the ASCII punctuation at its ends.
func trimmed(text string, word span) span {
	loose := func(c byte) bool { return c < utf8.RuneSelf && !isAlnum(c) }
	word.start = skip(text[:word.end], word.start, loose)
	for word.end > word.start && loose(text[word.end-1]) {
		word.end--
	}
	return word
}

func identify(text string, word span) (identifier, bool) {
	id := identifier{span: trimmed(text, word)}
	id.written = span{word.start, id.end}
	if label, _, ok := strings.Cut(text[id.start:id.end], ":"); ok && len(label) > 1 && schemeLen(text[id.start:id.end]) == 0 &&
		skip(label, 0, isLetter) == len(label) {
		return identify(text, span{id.start + skipLabels(text[id.start:id.end]), id.end})
	}
	scheme := schemeLen(text[id.start:id.end])
	id.span = trimmed(text, span{id.start + scheme, id.end})
	s := text[id.start:id.end]
	id.spelt = s != "" && (scheme > 0 || strings.Contains(s, "@") || isHost(s) || isPath(text[word.start:id.end]))
	return id, id.spelt || isCode(s)
}

// skipLabels returns the length of the labels, such as "mailto:", that s begins with.
func skipLabels(s string) int {
	n := 0
	for {
		end := skip(s, n, isLetter)
		if end == n || byteAt(s, end) != ':' || strings.HasPrefix(s[end:], "://") {
			return n
		}
		n = end + 1
	}
}

// isHost reports whether s begins with a host name or an IPv4 address. A file name looks the same.
func isHost(s string) bool {
	host, _, _ := strings.Cut(s, "/")
	host, _, _ = strings.Cut(host, ":")
	dot := strings.LastIndexByte(host, '.')
	if dot < 1 || len(s) < minHost {
		return false
	}
	last := host[dot+1:]
	if isDigit(byteAt(last, 0)) {
		return strings.Count(host, ".") == 3 && strings.Trim(host, ".0123456789") == ""
	}
	return len(last) >= 2 && (dot > 4 || len(last) > 2 || host != s)
}

// isPath reports whether s is rooted, or ends in a file name; "and/or" and "12/05/2024" are neither.
func isPath(s string) bool {
	slash := strings.LastIndexAny(s, `/\`)
	if slash < 0 || len(s) < minPath || !strings.ContainsFunc(s, func(r rune) bool { return r > '9' && r != '\\' }) {
		return false
	}
	rooted := strings.IndexByte(`/\~.`, s[0]) >= 0 || s[1] == ':'
	dot := strings.LastIndexByte(s, '.')
	return rooted && slash > 0 || dot > slash && isLetter(byteAt(s, dot+1))
}

// A shape sums up the digits and letters of a word.
type shape struct {
	digits, letters int
	changes         int  // from a digit to a letter, or back
	calendar        bool // every run of digits could be a day, a month, an hour or a year
	runs            int  // of digits
}

func shapeOf(s string) shape {
	sh := shape{calendar: true}
	var last byte
	for i := 0; i < len(s); {
		switch c := s[i]; {
		case isDigit(c):
			end := skip(s, i, isDigit)
			sh.digits, sh.runs = sh.digits+end-i, sh.runs+1
			sh.calendar = sh.calendar && (end-i <= 2 || isYear(s[i:end]) || isCompactDate(s[i:end]))
			if isLetter(last) {
				sh.changes++
			}
			i, last = end, c
		case isLetter(c):
			if sh.letters++; isDigit(last) {
				sh.changes++
			}
			i, last = i+1, c
		default:
			i++
		}
	}
	return sh
}

func isYear(s string) bool { return len(s) == 4 && (s[:2] == "19" || s[:2] == "20") }

func isCompactDate(s string) bool {
	return len(s) == 8 && isYear(s[:4]) && "01" <= s[4:6] && s[4:6] <= "12" && "01" <= s[6:] && s[6:] <= "31"
}

// isCode reports whether s is a long number or a mix of letters and digits, and no date, time, price or quantity.
func isCode(s string) bool {
	if len(s) < minNumber || strings.Contains(s, ":") {
		return false
	}
	sh := shapeOf(s)
	if sh.letters > 0 {
		quantity := isDigit(s[0]) && sh.changes == 1 && sh.digits < minNumber
		return sh.digits+sh.letters >= minCode && !quantity && (sh.changes >= 3 || sh.digits >= 4 && !sh.calendar)
	}
	amount := strings.Count(s, ".") == 1 || strings.HasSuffix(s, "000") && sh.digits <= minGrouped+1
	return sh.digits >= minNumber && !amount && (!sh.calendar || sh.runs > 3 && sh.digits > minGrouped)
}

// takeGroups offers the phone, card or account numbers that are written in groups from first on.
func takeGroups(text string, first span, take func(identifier) bool) (end int, ok bool) {
	first = trimmed(text, first)
	var ends [maxGroups]int
	n := 0
	for group := first; n < maxGroups && isGroup(text[group.start:group.end]); {
		ends[n] = group.end
		n++
		start := skip(text, group.end, func(c byte) bool { return c == ' ' || c == '(' || c == ')' })
		if start == group.end || start > group.end+2 || !isAlnum(byteAt(text, start)) {
			break
		}
		limit := min(len(text), start+2*maxGroupSize)
		group = trimmed(text, wordAround(text[:limit], start, start))
	}
	for ; n > 1; n-- {
		number := span{first.start, ends[n-1]}
		sh := shapeOf(text[number.start:number.end])
		dated := sh.calendar && sh.digits > 2*sh.runs
		if sh.digits >= minGrouped && !dated && take(identifier{span: number, written: number}) {
			return number.end, true
		}
	}
	return 0, false
}

// isGroup reports whether s could be one group of a long number: digits and dashes, or a bank's four capitals.
func isGroup(s string) bool {
	end := skip(s, 0, func(c byte) bool { return isDigit(c) || isUpper(c) || c == '-' })
	return s != "" && end == len(s) && len(s) <= maxGroupSize && (len(s) == 4 || strings.ContainsAny(s, "0123456789"))
}
