package secret

import (
	"cmp"
	"slices"
	"strings"
)

const (
	minCredential = 4  // bytes in a value whose name says that it is one
	minToken      = 6  // bytes in a word that must look confidential by itself
	maxLoneValue  = 64 // bytes in a text that is taken whole because it is one word
)

// Values returns the confidential parts of a text that is known to be secret, in order and without overlaps:
// whatever [Find] reports, the values of names that say credential, and words that look generated or personal.
// Names, and settings such as PORT=3000, are left out: code that merely uses them gives nothing away.
func Values(s string) []Span {
	spans := Find(s)
	if word := strings.TrimSpace(s); isLoneValue(word) {
		start := strings.Index(s, word)
		spans = append(spans, Span{start, start + len(word), "value"})
	}
	for i := 0; i < len(s); {
		if endsWord(s[i]) {
			i++
			continue
		}
		var span Span
		if span, i = valueAt(s, i); span.Start < span.End {
			spans = append(spans, span)
		}
	}
	return merged(spans)
}

// isLoneValue reports whether a whole text is one word, as a password file or a vault's answer is.
func isLoneValue(word string) bool {
	return minCredential <= len(word) && len(word) <= maxLoneValue &&
		!strings.ContainsAny(strings.TrimRight(word, "="), " \t\r\n=:") && !isSetting(word)
}

func endsWord(c byte) bool { return c <= ' ' || strings.IndexByte("\"'`,;()[]{}<>|\\", c) >= 0 }

// valueAt reads the name and value, or else the word, at s[i]. It returns what is confidential there, and where to go on.
func valueAt(s string, i int) (Span, int) {
	if byteAt(s, i-1) == '\\' && strings.IndexByte("nrt", s[i]) >= 0 {
		return Span{}, i + 1
	}
	nameEnd := skip(s, i, inDotted)
	if from, ok := afterSeparator(s, nameEnd); ok && nameEnd > i && !isGenerated(s[i:nameEnd]) {
		if !saysCredential(s[i:nameEnd]) {
			return Span{}, from
		}
		from, to := extent(s, from, startsLine(s, i))
		if value := s[from:to]; len(value) < minCredential || isSetting(value) || isPlaceholder(value) {
			return Span{}, to
		}
		return Span{from, to, "credential"}, to
	}
	end := skip(s, i, func(c byte) bool { return !endsWord(c) })
	word := strings.TrimRight(s[i:end], ".:?")
	if _, rest, ok := strings.Cut(word, "://"); ok {
		// A link's scheme and host are much like any other's. Its password is Find's; its path and query are read on.
		return Span{}, i + len(word) - len(rest) + skip(rest, 0, func(c byte) bool { return c != '/' && c != '?' })
	}
	if cut := strings.IndexAny(s[i:skip(s, i, inPathOrQuery)], "/?&"); cut >= 0 && strings.IndexByte("/?&~.", s[i]) >= 0 {
		return segmentAt(s, i+cut+1)
	}
	if to := groupedNumber(s, i); to > end {
		return Span{i, to, "number"}, to
	}
	if isDistinctive(word) {
		return Span{i, i + len(word), "value"}, end
	}
	return Span{}, end
}

func inPathOrQuery(c byte) bool { return strings.IndexByte("/?&~.", c) >= 0 }

// segmentAt reads one segment of a path, or one parameter of a query.
func segmentAt(s string, i int) (Span, int) {
	end := skip(s, i, inDotted)
	switch {
	case byteAt(s, end) == '=':
		return Span{}, i
	case isGenerated(s[i:end]):
		return Span{i, end, "value"}, end
	}
	return Span{}, end
}

// afterSeparator returns where the value begins, if a name that ends at s[i] is given one.
func afterSeparator(s string, i int) (int, bool) {
	i = skip(s, i, func(c byte) bool { return c == '"' || c == '\'' || c == '\\' })
	i = skip(s, i, isBlank)
	switch {
	case strings.HasPrefix(s[i:], "is "):
		i += len("is")
	case strings.HasPrefix(s[i:], "://"), byteAt(s, i) != '=' && byteAt(s, i) != ':':
		return 0, false
	default:
		i++
	}
	return skip(s, i, isBlank), true
}

// startsLine reports whether only indentation or a shell's export stands before s[i] on its line.
func startsLine(s string, i int) bool {
	before := strings.TrimRight(strings.TrimSuffix(s[:i], "export "), " \t-")
	return before == "" || before[len(before)-1] == '\n' || before[len(before)-1] == 0
}

// extent returns the value at s[from]: what is quoted, or else the rest of the line or of the word.
func extent(s string, from int, wholeLine bool) (int, int) {
	opening := skip(s, from, func(c byte) bool { return c == '\\' })
	if quote := byteAt(s, opening); quote == '"' || quote == '\'' {
		to := opening + 1
		for to < len(s) && s[to] != '\n' && (s[to] != quote || opening == from && s[to-1] == '\\') {
			to++
		}
		return opening + 1, max(opening+1, to-(opening-from))
	}
	if c := byteAt(s, from); c == '{' || c == '[' {
		return from, from
	}
	if wholeLine && !strings.HasSuffix(strings.TrimRight(s[:from], " \t"), " is") {
		to := from
		for to < len(s) && s[to] >= ' ' && !strings.HasPrefix(s[to:], " #") && !strings.HasPrefix(s[to:], `\n`) {
			to++
		}
		return from, from + len(strings.TrimRight(s[from:to], " "))
	}
	to := skip(s, from, func(c byte) bool { return c > ' ' && strings.IndexByte("\"',;&\\", c) < 0 })
	return from, from + len(strings.TrimRight(s[from:to], ".)}]"))
}

// saysCredential reports whether a name such as DB_PASSWORD or apiKey is that of a credential. Its last word decides:
// TOKEN_URL and PASSWORD_MIN_LENGTH are settings.
func saysCredential(name string) bool {
	name = strings.TrimRight(name, "0123456789_-.")
	lower := strings.ToLower(name)
	for ending := range strings.FieldsSeq("password passwd passphrase passcode secret token apikey credential credentials key_base") {
		if strings.HasSuffix(lower, ending) {
			return true
		}
	}
	for word := range strings.FieldsSeq("key pass pwd pw pin auth salt otp cvv ssn") {
		if at := len(name) - len(word); len(lower) == len(name) && strings.HasSuffix(lower, word) &&
			(!isAlnum(byteAt(name, at-1)) || isUpper(name[at]) && isLower(name[at-1])) {
			return name != "PWD" // the shell's working folder
		}
	}
	return false
}

func isSetting(value string) bool {
	switch strings.ToLower(value) {
	case "true", "false", "null", "none", "enabled", "disabled", "required", "optional":
		return true
	}
	return false
}

func isGenerated(word string) bool {
	return len(word) >= 8 && changes(word) >= 3 && changes(word)*7 >= min(len(word), 42)
}

// isDistinctive reports whether a word is unlikely to be written by anyone who has not read it: a code, a long number
// or an address, and no plain word, date, version or host.
func isDistinctive(word string) bool {
	if len(word) < minToken || isPlaceholder(word) {
		return false
	}
	digits, letters := 0, 0
	for i := range len(word) {
		if isDigit(word[i]) {
			digits++
		} else if isAlnum(word[i]) {
			letters++
		}
	}
	switch {
	case isDate(word):
		return false
	case letters == 0:
		return digits >= minToken && !strings.ContainsAny(word, ".:") && !strings.HasSuffix(word, "000")
	case isGenerated(word), strings.Contains(word[1:], "@"):
		return true
	case strings.ContainsAny(word, ".:/"):
		return false
	}
	quantity := isDigit(word[0]) && changes(word) <= 1 && digits < 5
	return !quantity && (digits >= 2 || digits == 1 && changes(word) > 0) || len(word) >= 24 && skip(word, 0, isAlnum) == len(word)
}

func isDate(word string) bool {
	return len(word) >= 10 && (skip(word, 0, isDigit) == 4 && word[4] == word[7] && !isAlnum(word[4]) ||
		skip(word, 0, isDigit) == 2 && word[2] == word[5] && skip(word, 6, isDigit) == len(word) && len(word) == 10)
}

// groupedNumber returns the end of the card, account or phone number in groups at s[i], or else i.
func groupedNumber(s string, i int) int {
	const minDigits, maxGroups = 9, 9
	end, digits := i, 0
	for from, n := i, 0; n < maxGroups; n++ {
		to := skip(s, from, func(c byte) bool { return isDigit(c) || isUpper(c) })
		if to-from < 2 || to-from > 6 || inToken(byteAt(s, to)) {
			break
		}
		for j := from; j < to; j++ {
			if isDigit(s[j]) {
				end, digits = to, digits+1
			}
		}
		if from = to + 1; digits == 0 || byteAt(s, to) != ' ' {
			break
		}
	}
	if digits < minDigits {
		return i
	}
	return end
}

// merged puts spans in order and joins those that overlap.
func merged(spans []Span) []Span {
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	kept := spans[:0]
	for _, span := range spans {
		if n := len(kept); n > 0 && span.Start < kept[n-1].End {
			kept[n-1].End = max(kept[n-1].End, span.End)
		} else {
			kept = append(kept, span)
		}
	}
	return kept
}
