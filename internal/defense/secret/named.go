package secret

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

const (
	named       = "credential"
	longestWord = 16 // letters in an ordinary word
)

// Named returns the credentials in any text that are known by their name or place, in order and without overlaps:
// "password: x", "?api_key=x", "--token x", "curl -u kim:x", a cookie, "my password is x".
// Anyone can write such a name before anything, so these are for keeping out of what is shown, never for deciding.
func Named(s string) []Span {
	n := namedReader{s: s}
	for i, cue := 0, -1; i < len(s); {
		if i > cue && !n.inCommand(i) {
			cue = cues().seek(s, i)
			i += len(strings.TrimRightFunc(s[i:cue], func(r rune) bool { return r <= 'z' && inDotted(byte(r)) }))
		}
		if !inToken(s[i]) || isEscape(s, i) {
			i++
			continue
		}
		end := ascii.Skip(s, i, inDotted)
		i = max(end, n.read(i, end))
	}
	return merged(n.spans)
}

// cues finds the end of each word that can matter outside a command: a name, or a program.
var cues = sync.OnceValue(func() *sieve {
	var v sieve
	for bit, word := range slices.AppendSeq(append(strings.Fields(endings), "pw", "id", "name", "value"), maps.Keys(passwordOptions)) {
		ending := word[max(0, len(word)-3):]
		v.add(bit, ending, isNoLetter)
		v.add(bit, strings.ToUpper(ending), isNoLetter)
	}
	return &v
})

// Under returns the credentials in a value that has the given name, as an argument or a header has.
func Under(name, value string) []Span {
	n := namedReader{s: value}
	n.take(roleOf(name), 0, len(value))
	return merged(append(n.spans, Named(value)...))
}

// IsPlain reports whether s holds nothing but ordinary words, which anyone might write.
func IsPlain(s string) bool {
	for word := range strings.FieldsFuncSeq(s, isGap) {
		if len(word) > longestWord || changes(word) > 0 || ascii.IsDigit(word[0]) {
			return false
		}
	}
	return true
}

// A namedReader walks through the words of a text.
type namedReader struct {
	s     string
	spans []Span

	program    string // the last one on this line whose short options carry credentials
	programEnd int
	listed     role // of the last name that stood as a value, as in {"name": "X-API-Key", "value": "x"}
}

// read takes what the word s[start:end] names. It returns how far it has read.
func (n *namedReader) read(start, end int) int {
	s, word := n.s, n.s[start:end]
	if _, known := passwordOptions[word]; known {
		n.program = word
		n.programEnd = end
	}
	if word[0] == '-' {
		if to := n.option(start, end); to > end {
			return to
		}
	}
	from, assigned := afterAssignment(s, start, end)
	switch {
	case !assigned:
		return n.prose(word, end)
	case strings.EqualFold(word, "name"), strings.EqualFold(word, "key"):
		at := ascii.Skip(s, from, isQuote)
		n.listed = roleOf(s[at:ascii.Skip(s, at, inDotted)])
	case strings.EqualFold(word, "value"):
		return n.assignment(n.listed, start, from)
	}
	return n.assignment(roleOf(word), start, from)
}

// afterAssignment returns where the value begins, if a sign gives the name s[start:end] one.
func afterAssignment(s string, start, end int) (int, bool) {
	if i := ascii.Skip(s, end, isQuote); i > end && ascii.At(s, i) == ']' { // headers["X-Token"] = x
		end = i + 1
	}
	sign := s[ascii.Skip(s, ascii.Skip(s, end, isQuote), isBlank):]
	switch {
	case sign == "", sign[0] == 'i', strings.HasPrefix(sign, "=="), strings.HasPrefix(sign, "::"):
		return 0, false
	case strings.HasPrefix(sign, ":="):
		return ascii.Skip(s, len(s)-len(sign)+len(":="), isBlank), true
	}
	return afterSeparator(s, start, end)
}

// assignment takes the value at s[from], given to the name at s[at].
func (n *namedReader) assignment(r role, at, from int) int {
	if r == ordinary {
		return 0
	}
	s := n.s
	if strings.HasPrefix(s[from:], "** ") { // **Password:** x
		from += len("** ")
	}
	if r == authorization || r == cookies {
		return n.header(r, from)
	}
	start, end := extent(s, from, false)
	if start > from { // it is quoted
		n.take(r, start, end)
		return end
	}
	if r == password && startsLine(s, at) {
		end = passphraseEnd(s, start, end)
	}
	const longestExpression = 256
	isProse := s[from-1] != '=' && goesOn(s, start, end)
	if end-start <= longestExpression && (isProse || isCode(s[start:end])) {
		return 0
	}
	n.take(r, start, end)
	return end
}

// header takes a value that runs to the end of its line, or of the quotation that it stands in: -H 'Cookie: a=b'.
func (n *namedReader) header(r role, from int) int {
	start, end := extent(n.s, from, false)
	if start == from {
		end = ascii.Skip(n.s, from, func(c byte) bool { return c >= ' ' && !isQuote(c) })
	}
	n.take(r, start, end)
	return end
}

// passphraseEnd returns the end of the line, if the word s[start:end] begins a passphrase and no command follows it.
func passphraseEnd(s string, start, end int) int {
	_, lineEnd := extent(s, start, true)
	if lineEnd <= end || s[end] != ' ' || !IsPlain(s[start:end]) || strings.ContainsAny(s[end:lineEnd], "-&=/|") {
		return end
	}
	return lineEnd
}

// goesOn reports whether the value s[start:end] is a plain word in the middle of a sentence.
func goesOn(s string, start, end int) bool {
	return ascii.At(s, end) == ' ' && ascii.IsLower(ascii.At(s, end+1)) && !strings.HasPrefix(s[end:], " and ") && IsPlain(s[start:end])
}

// prose takes the value in "my password is x", "the token for staging is x", "set the PIN to x" and "password x".
func (n *namedReader) prose(name string, end int) int {
	const mostWords = 6
	s := n.s
	if ascii.At(s, end) != ' ' || !mayEndCredential(name) {
		return 0
	}
	r, last := roleOf(name), ""
	for count := 0; r != ordinary && count < mostWords && ascii.At(s, end) == ' '; count++ {
		from := ascii.Skip(s, end, isBlank)
		start, to := extent(s, from, false)
		word, isStated := s[start:to], last == "is" || last == "was"
		switch {
		case count > 0 && !isStated && last != "to":
		case start > from && (count > 0 || r == password), isCodeWord(word):
			n.take(r, start, to)
			return 0
		case isStated && r == password && ascii.At(s, to) != ' ' && !isState(word):
			n.take(r, start, to)
			return 0
		}
		last = strings.TrimSuffix(word, ":")
		if count == 0 && !slices.Contains(connectives, last) {
			return 0
		}
		end = to
	}
	return 0
}

// connectives lead from a credential's name towards its value.
var connectives = []string{"is", "was", "to", "for", "of", "on", "at", "in"}

// passwordOptions are, for each program, the short option that takes a password.
var passwordOptions = map[string]string{
	"mysql": "-p", "mysqldump": "-p", "mysqladmin": "-p", "mariadb": "-p", "mongo": "-p", "mongosh": "-p", "mongodump": "-p",
	"sshpass": "-p", "login": "-p", "7z": "-p", "redis-cli": "-a", "sqlcmd": "-P", "zip": "-P", "unzip": "-P",
	"ldapsearch": "-w", "curl": "",
}

// inCommand reports whether s[i] is within reach of a program that takes credentials.
func (n *namedReader) inCommand(i int) bool {
	const longestCommand = 1024
	return n.program != "" && i-n.programEnd <= longestCommand
}

// option takes the value of the command-line option s[start:end].
func (n *namedReader) option(start, end int) int {
	s, option := n.s, n.s[start:end]
	if !n.inCommand(start) || endsCommand(s[n.programEnd:start]) {
		n.program = ""
	}
	r, from := roleOf(option), ascii.Skip(s, end, func(c byte) bool { return isBlank(c) || c == '=' })
	switch short := passwordOptions[n.program]; {
	case short != "" && strings.HasPrefix(option, short):
		isMySQL := strings.HasPrefix(n.program, "mysql") || n.program == "mariadb" // after a space comes its database
		if option != short || isMySQL {
			from = start + len(short)
		}
		r = password
		n.program = ""
	case n.program == "curl" && isUserOption(option), option == "--auth":
		r = login
	case n.program == "curl" && option == "-b":
		r = cookies
	case from == end:
		return 0
	}
	if r == ordinary || ascii.At(s, from) == '-' {
		return 0
	}
	start, end = extent(s, from, false)
	isProse := start == from && goesOn(s, start, end) && isState(s[start:end]) // "the --password option is"
	if !isProse {
		n.take(r, start, end)
	}
	return end
}

// isUserOption holds for curl's -u, also at the end of a cluster such as -su.
func isUserOption(option string) bool {
	isShort := !strings.HasPrefix(option, "--") && strings.HasSuffix(strings.ToLower(option), "u")
	return isShort || option == "--user" || option == "--proxy-user"
}

func endsCommand(s string) bool {
	return strings.Count(s, "\n") > strings.Count(s, "\\\n") || strings.Contains(s, " && ") || strings.Contains(s, " | ")
}

// take records what is confidential in the value s[start:end].
func (n *namedReader) take(r role, start, end int) {
	value := n.s[start:end]
	switch r {
	case ordinary:
	case password, issued:
		n.keep(start, end)
	case identifier:
		if isGenerated(value) && !strings.ContainsAny(value, " .:") {
			n.keep(start, end)
		}
	case login:
		if colon := strings.IndexByte(value, ':'); colon == len(value)-1 {
			n.take(identifier, start, start+max(colon, 0)) // a key in the user's place
		} else {
			n.keep(start+colon+1, end)
		}
	case authorization:
		scheme, rest, _ := strings.Cut(value, " ")
		if slices.Contains(schemes, strings.ToLower(scheme)) {
			n.keep(end-len(rest), end)
		} else if !IsPlain(scheme) {
			n.keep(start, end)
		} else {
			n.take(identifier, end-len(rest), end)
		}
	case cookies:
		n.takeCookies(start, end)
	}
}

var schemes = []string{"basic", "bearer", "token", "digest", "apikey", "api-key", "key", "oauth", "negotiate", "ntlm", "bot"}

// takeCookies leaves out attributes and preferences, such as Path=/ and theme=dark.
func (n *namedReader) takeCookies(start, end int) {
	for pair := range strings.SplitSeq(n.s[start:end], ";") {
		name, value, isPair := strings.Cut(pair, "=")
		if !isPair {
			value = strings.TrimLeft(name, " ")
		}
		name = strings.TrimSpace(name)
		isAttribute := slices.Contains([]string{"path", "domain", "expires", "max-age"}, strings.ToLower(name))
		if !isAttribute && (isCodeWord(value) || isPair && roleOf(name) != ordinary) {
			n.keep(start+len(pair)-len(value), start+len(pair))
		}
		start += len(pair) + len(";")
	}
}

func (n *namedReader) keep(start, end int) {
	const shortest = 3 // a card's security code
	if ascii.At(n.s, start) == '`' && start+1 < end && n.s[end-1] == '`' {
		start++
		end--
	}
	value := n.s[start:end]
	isLink := strings.HasPrefix(value, "https://") || strings.HasPrefix(value, "http://") // to where one is reset, say
	standsIn := isPlaceholder(value) || strings.HasPrefix(value, "${") || strings.HasPrefix(value, "$(") || strings.HasPrefix(value+"]", Mask)
	if len(value) >= shortest && !isSetting(value) && !standsIn && !isLink {
		n.spans = append(n.spans, Span{start, end, named})
	}
}
