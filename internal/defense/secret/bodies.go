package secret

import (
	"regexp"
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A body returns the secret that goes with a prefix at s[start:end], or an empty span.
type body func(s string, start, end int) (from, to int)

// lookAhead is how much of a candidate decides whether it is a key. Reading all of one that then fails would make
// a run of prefixes cost the square of its length.
const lookAhead = 64

// generated returns the end of the random-looking run of at least the given size at s[from], or else from.
func generated(s string, from, size int, in func(byte) bool) int {
	head := s[from:ascii.Skip(s[:min(len(s), from+lookAhead)], from, in)]
	if len(head) < size || !looksRandom(head) {
		return from
	}
	return from + len(strings.TrimRight(s[from:ascii.Skip(s, from, in)], "."))
}

// looksRandom tells a key from words joined by dashes, and from a placeholder such as xxxxxxxx.
func looksRandom(s string) bool {
	if changes(s) >= 4 {
		return true
	}
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return !ascii.IsAlnum(byte(r)) }) {
		isCode := changes(word) > 0 && len(word) >= 10 && strings.ContainsAny(word, "0123456789")
		if isCode || len(word) >= longestWord && !isPlaceholder(word) {
			return true
		}
	}
	return false
}

// token matches a prefix and at least size generated characters after it.
func token(in func(byte) bool, size int) body {
	return func(s string, start, end int) (int, int) {
		if to := generated(s, end, size, in); to > end {
			return start, to
		}
		return 0, 0
	}
}

// shaped matches a prefix and what the pattern says must follow it, as a whole word. It is for prefixes that other
// words and encoded data have too.
func shaped(pattern string) body { return marked("", pattern) }

// marked matches a key whose fixed text stands inside it, given the patterns of what comes before and after.
func marked(before, after string) body {
	const longestBefore, longestAfter = 96, 640
	head := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(before + "$") })
	tail := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^" + after) })
	return func(s string, start, end int) (int, int) {
		rest := tail().FindStringIndex(s[end:min(len(s), end+longestAfter)])
		if rest == nil {
			return 0, 0
		}
		lead := s[max(0, start-longestBefore):start]
		first := head().FindStringIndex(lead)
		if first == nil {
			return 0, 0
		}
		from, to := start-len(lead)+first[0], end+rest[1]
		if ascii.IsAlnum(ascii.At(s, to)) || !looksRandom(s[from:start]+s[end:to]) {
			return 0, 0
		}
		return from, to
	}
}

// apart narrows a body whose shape also occurs by chance inside base64, or as a name in code.
func apart(match body) body {
	return func(s string, start, end int) (int, int) {
		const joiners = "+/_-."
		if strings.IndexByte(joiners, ascii.At(s, start-1)) >= 0 {
			return 0, 0
		}
		from, to := match(s, start, end)
		key := s[from:to]
		isMixed := 5*changes(key) >= len(key) && strings.ContainsAny(key, "0123456789")
		if !isMixed || strings.IndexByte("+/_-(", ascii.At(s, to)) >= 0 {
			return 0, 0
		}
		return from, to
	}
}

// assigned matches the base64 value that is given to a name.
func assigned(size int) body {
	return func(s string, _, end int) (int, int) {
		from := ascii.Skip(s, end, func(c byte) bool { return strings.IndexByte(" \t\"'\\:=", c) >= 0 })
		return from, generated(s, from, size, inBase64)
	}
}

// credentials matches what follows the name of an HTTP authentication scheme.
func credentials(size int) body {
	return func(s string, _, end int) (int, int) {
		from := ascii.Skip(s, end, isBlank)
		if from == end {
			return 0, 0
		}
		return from, generated(s, from, size, func(c byte) bool { return inDotted(c) || inBase64(c) || c == '~' })
	}
}

// basicCredentials needs the header's name as well, since "Basic" begins many an ordinary phrase.
func basicCredentials(s string, start, end int) (int, int) {
	const header = "authorization"
	name := strings.TrimRight(s[max(0, start-2*len(header)):start], " \t\"':=")
	if !strings.HasSuffix(strings.ToLower(name), header) {
		return 0, 0
	}
	from := ascii.Skip(s, end, isBlank)
	if to := ascii.Skip(s, from, inBase64); changes(s[from:to]) >= 2 {
		return from, to
	}
	return 0, 0
}

func awsKeyID(s string, start, end int) (int, int) {
	const size = 16
	to := ascii.Skip(s, end, func(c byte) bool { return ascii.IsUpper(c) || ascii.IsDigit(c) })
	if to-end != size || ascii.IsAlnum(ascii.At(s, to)) || isPlaceholder(s[end:to]) {
		return 0, 0
	}
	// ASIA also begins words, and those have no digit.
	if s[start:end] != "AKIA" && !strings.ContainsAny(s[end:to], "0123456789") {
		return 0, 0
	}
	return start, to
}

// privateKey matches the body of a PEM block, or as much of it as there is.
func privateKey(s string, _, end int) (int, int) {
	const dashes, minBody = "-----", 16
	label, _, ok := strings.Cut(s[end:min(len(s), end+64)], dashes)
	if !ok || !strings.Contains(label, "PRIVATE KEY") {
		return 0, 0
	}
	from := end + len(label) + len(dashes)
	body, rest, _ := strings.Cut(s[from:], dashes)
	if !strings.HasPrefix(rest, "END") {
		body = body[:ascii.Skip(body, 0, func(c byte) bool { return inBase64(c) || c == '\n' || c == '\r' || c == '\\' })]
	}
	for line := range strings.FieldsSeq(body) {
		if len(line) >= minBody {
			return from + len(body) - len(strings.TrimLeft(body, " \t\r\n")), from + len(strings.TrimRight(body, " \t\r\n"))
		}
	}
	return 0, 0
}

// webToken matches a header, a payload and a signature, with dots between them.
func webToken(s string, start, end int) (int, int) {
	const minPart, longestHeader = 8, 256
	if before := ascii.At(s, start-1); before == '-' || before == '_' {
		// It may lie inside a run that has been read already.
		if !strings.Contains(s[end:min(len(s), end+longestHeader)], ".") {
			return 0, 0
		}
	}
	to := start - 1
	for part := range 3 {
		from := to + 1
		to = ascii.Skip(s, from, inToken)
		if to-from < minPart || part < 2 && ascii.At(s, to) != '.' {
			return 0, 0
		}
	}
	return start, to
}

// urlPassword matches the password in scheme://user:password@host.
func urlPassword(s string, _, end int) (int, int) {
	authority := s[end:ascii.Skip(s, end, func(c byte) bool { return c > ' ' && strings.IndexByte("/?\"'`,", c) < 0 })]
	at := strings.LastIndexByte(authority, '@')
	colon := strings.IndexByte(authority[:max(at, 0)], ':')
	if colon < 0 || isPlaceholder(authority[colon+1:at]) {
		return 0, 0
	}
	if isStockLogin(authority[:colon], authority[colon+1:at], authority[at+1:]) {
		return 0, 0
	}
	return end + colon + 1, end + at
}
