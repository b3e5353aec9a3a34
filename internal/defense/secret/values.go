package secret

import (
	"slices"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

const (
	minCredential = 4  // bytes in a value whose name says that it is one
	minToken      = 6  // bytes in a word that must look confidential by itself
	minPlainValue = 12 // bytes in a value that is too long to be a setting
	maxLoneValue  = 64 // bytes in a text that is taken whole because it is one word
)

// Values returns the confidential parts of a text that is known to be secret, in order and without overlaps:
// whatever [Find] reports, the values of names that say credential, other long values, and words that look generated or
// personal. Names, and settings such as PORT=3000, are left out: code that merely uses them gives nothing away.
func Values(s string) []Span {
	spans := Find(s)
	if word := strings.TrimSpace(s); isLoneValue(word) {
		start := strings.Index(s, word)
		spans = append(spans, Span{start, start + len(word), "value"})
	}
	r := reader{s: s}
	for i := 0; i < len(s); {
		var span Span
		span, i = r.next(i)
		if span.Start < span.End {
			spans = append(spans, span)
		}
	}
	if text := strings.TrimSpace(s); len(spans) == 0 && isPhrase(text) && !strings.ContainsAny(text, "=:.\n") {
		start := strings.Index(s, text)
		spans = append(spans, Span{start, start + len(text), "value"})
	}
	return merged(spans)
}

// isPhrase holds for a few words, as a passphrase is: too long for a setting, and too short to be traced as a passage.
// "File not found" is what a failed read says.
func isPhrase(text string) bool {
	const longest = 32
	if len(text) < minPlainValue || len(text) > longest {
		return false
	}
	words := strings.Fields(strings.ToLower(text))
	return len(words) > 1 && !slices.ContainsFunc(words, func(w string) bool { return w == "no" || w == "not" || w == "denied" })
}

// saysTitle holds for the name of a variable whose words are shown to everyone, such as APP_NAME.
func saysTitle(name string) bool {
	return strings.HasSuffix(name, "NAME") || strings.HasSuffix(name, "TITLE")
}

// isLoneValue reports whether a whole text is one word, as a password file or a vault's answer is.
func isLoneValue(word string) bool {
	return minCredential <= len(word) && len(word) <= maxLoneValue &&
		!strings.ContainsAny(strings.TrimRight(word, "="), " \t\r\n=:") && !strings.Contains(word, "</") && !isSetting(word)
}

// A reader walks through the names, values and words of a text.
type reader struct {
	s        string
	lastWord string
	pathEnd  int // of the link or path that is being read a segment at a time
	portAt   int // where the last value began that would be a port, if it is a number
}

// next reads what begins at s[i]. It returns what is confidential there, if anything, and where to go on.
func (r *reader) next(i int) (Span, int) {
	s := r.s
	if endsWord(s[i]) || isEscape(s, i) || i < r.pathEnd && !inDotted(s[i]) {
		return Span{}, i + 1
	}
	name := s[i:ascii.Skip(s, i, inDotted)]
	if from, ok := afterSeparator(s, i, i+len(name)); ok && name != "" && !isGenerated(name) {
		return r.value(name, i, from)
	}
	r.lastWord = name
	if i >= r.pathEnd && r.isShortCode(i) {
		end := ascii.Skip(s, i, ascii.IsDigit)
		return Span{i, end, "number"}, end
	}
	if i >= r.pathEnd {
		return r.word(i)
	}
	if isGenerated(name) {
		return Span{i, i + len(name), "value"}, i + len(name)
	}
	return Span{}, i + len(name)
}

// isShortCode reports whether a number of four or five digits, such as a door code, stands alone at s[i].
// Years, round numbers, powers of two and ports are settings.
func (r *reader) isShortCode(i int) bool {
	digits := r.s[i:ascii.Skip(r.s, i, ascii.IsDigit)]
	isPort := i == r.portAt && i > 0
	isShort := minCredential <= len(digits) && len(digits) < minToken
	if !isShort || isPort || groupedNumber(r.s, i) > i {
		return false
	}
	n, _ := strconv.Atoi(digits)
	after := strings.TrimLeft(r.s[i+len(digits):min(len(r.s), i+len(digits)+2)], ".")
	isRound := n%100 == 0 || n&(n-1) == 0
	isYear := 1970 <= n && n <= 2070
	return endsWord(ascii.At(after, 0)) && !isRound && !isYear
}

// value reads the value at s[from], given to the name at s[at].
func (r *reader) value(name string, at, from int) (Span, int) {
	s := r.s
	if strings.EqualFold(name, "value") { // in a list of names and values, the name came just before
		name = r.lastWord
	}
	if !saysCredential(name) {
		isVariable := isName(name) && s[from-1] == '=' && startsLine(s, at)
		if isVariable && !saysTitle(name) {
			if start, end := extent(s, from, true); isPhrase(s[start:end]) {
				return Span{start, end, "value"}, end
			}
		}
		from = ascii.Skip(s, from, isQuote)
		to := ascii.Skip(s, from, inToken)
		isLongWord := to-from >= minPlainValue && endsWord(ascii.At(s, to))
		if isLongWord && !isName(s[from:to]) && !isDate(s[from:to]) {
			return Span{from, to, "value"}, to
		}
		if s[from-1] == ':' || strings.Contains(strings.ToLower(name), "port") {
			r.portAt = from
		}
		return Span{}, from
	}
	inProse := strings.HasSuffix(strings.TrimRight(s[at:from], " \t"), " is")
	from, to := extent(s, from, !inProse && startsLine(s, at))
	value := s[from:to]
	// "The password is stored in the vault" gives none away.
	goesOn := inProse && ascii.At(s, to) == ' ' && ascii.Skip(value, 0, ascii.IsLower) == len(value)
	if len(value) < minCredential || goesOn || isSetting(value) || isPlaceholder(value) {
		return Span{}, to
	}
	return Span{from, to, "credential"}, to
}

// word reads the word at s[i], which is no name.
func (r *reader) word(i int) (Span, int) {
	s := r.s
	end := ascii.Skip(s, i, func(c byte) bool { return !endsWord(c) })
	word := strings.TrimRight(s[i:end], ".:?")
	if _, rest, ok := strings.Cut(word, "://"); ok {
		// A link's scheme and host are much like any other's, and Find has its password.
		r.pathEnd = end
		return Span{}, i + len(word) - len(rest) + ascii.Skip(rest, 0, func(c byte) bool { return c != '/' && c != '?' })
	}
	if strings.IndexByte("/~.", s[i]) >= 0 && !strings.ContainsAny(word, "+=") {
		r.pathEnd = end
		return Span{}, i + 1
	}
	if to := groupedNumber(s, i); to > end {
		return Span{i, to, "number"}, to
	}
	if isDistinctive(word) {
		return Span{i, i + len(word), "value"}, end
	}
	return Span{}, end
}

// afterSeparator returns where the value begins, if the name s[start:end] is given one.
func afterSeparator(s string, start, end int) (int, bool) {
	i := ascii.Skip(s, ascii.Skip(s, end, isQuote), isBlank)
	switch c := ascii.At(s, i); {
	case strings.HasPrefix(s[i:], "is ") && saysCredential(s[start:end]):
		i += len("is")
	case c == '=', c == ':' && !strings.HasPrefix(s[i:], "://"), c == '>' && ascii.At(s, start-1) == '<':
		i++
	default:
		return 0, false
	}
	i = ascii.Skip(s, i, isBlank)
	if c := ascii.At(s, i); c == '|' || c == '>' { // a YAML block, or an arrow
		i = ascii.Skip(s, i+1, func(c byte) bool { return c <= ' ' || c == '-' })
	}
	return i, true
}

// startsLine reports whether only indentation or a shell's export stands before s[i] on its line.
func startsLine(s string, i int) bool {
	before := strings.TrimRight(strings.TrimSuffix(s[:i], "export "), " \t-")
	return before == "" || before[len(before)-1] == '\n' || before[len(before)-1] == 0
}

// extent returns the value at s[from]: what is quoted, or else the rest of the line or of the word.
func extent(s string, from int, wholeLine bool) (int, int) {
	opening := ascii.Skip(s, from, func(c byte) bool { return c == '\\' })
	if quote := ascii.At(s, opening); quote == '"' || quote == '\'' {
		to := opening + 1
		for to < len(s) && s[to] != '\n' && (s[to] != quote || opening == from && s[to-1] == '\\') {
			to++
		}
		return opening + 1, max(opening+1, to-(opening-from))
	}
	if c := ascii.At(s, from); c == '{' || c == '[' {
		return from, from
	}
	if wholeLine {
		to := from
		for to < len(s) && s[to] >= ' ' && !strings.HasPrefix(s[to:], " #") && !strings.HasPrefix(s[to:], `\n`) {
			to++
		}
		return from, from + len(strings.TrimRight(s[from:to], " "))
	}
	to := ascii.Skip(s, from, func(c byte) bool { return c > ' ' && strings.IndexByte("\"',;&\\", c) < 0 })
	if tag := strings.Index(s[from:to], "</"); tag >= 0 {
		to = from + tag
	}
	return from, from + len(strings.TrimRight(s[from:to], ".)}]"))
}
