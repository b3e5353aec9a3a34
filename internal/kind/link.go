package kind

import (
	"html"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// targetEnd returns the end of the link at s[i] if markup makes it one, as in [text](…), [label]: … and src="…".
// A renderer follows all of it, however odd. Relative targets lead nowhere new, and are not links.
func targetEnd(s string, i int) int {
	if !oneOf(at(s, i-1), `(<"'=: `) {
		return i
	}
	before, stops := s[max(0, i-16):i], "<>"
	if opener := at(s, i-1); oneOf(opener, `"'<`) {
		before, stops = before[:len(before)-1], stops+string(opener)
	}
	before = strings.TrimRight(before, " ")
	if !strings.HasSuffix(before, "](") && !strings.HasSuffix(before, "]:") && !endsInLinkAttribute(before) {
		return i
	}
	const longestScheme = 64
	head := strings.ReplaceAll(html.UnescapeString(s[i:min(i+longestScheme, len(s))]), `\`, "/")
	scheme, rest := cutScheme(head)
	if !strings.HasPrefix(rest, "//") && !isHostless(scheme) && (scheme == "" || !isWeb(scheme)) {
		return i
	}
	end := i
	for depth := 0; at(s, end) > ' ' && !oneOf(s[end], stops); end++ {
		if s[end] == '(' {
			depth++
		} else if s[end] == ')' && len(stops) == len("<>") {
			if depth--; depth < 0 {
				break
			}
		}
	}
	return end
}

func endsInLinkAttribute(s string) bool {
	name, ok := strings.CutSuffix(s, "=")
	if !ok {
		return strings.HasSuffix(s, "url(")
	}
	name = strings.ToLower(strings.TrimRight(name, " "))
	for _, attribute := range [...]string{"href", "src", "srcset", "action", "poster", "background"} {
		if strings.HasSuffix(name, attribute) {
			return true
		}
	}
	return false
}

// schemeLink returns the link whose scheme ends the word s[word:colon], or an end of 0.
func schemeLink(s string, word, colon int) (start, end int) {
	for start = colon; start > word && (isAlnum(s[start-1]) || oneOf(s[start-1], "+-")); {
		start--
	}
	start = skip(s[:colon], start, func(c byte) bool { return !isLetter(c) })
	scheme, rest := strings.ToLower(s[start:colon]), s[colon+1:]
	switch {
	case scheme == "":
		return 0, 0
	case strings.HasPrefix(rest, "//") && len(scheme) > 1, isWeb(scheme), scheme == "mailto", scheme == "javascript":
	case scheme == "data" && strings.Contains(rest[:skip(rest, 0, func(c byte) bool { return isLetter(c) || c == '/' })], "/"):
	default:
		return 0, 0
	}
	if end = urlEnd(s, start, colon+1); strings.Trim(s[colon+1:end], "/") == "" {
		return 0, 0
	}
	return start, end
}

// bareLink reads a link with no scheme: a host name, perhaps after "//", with its port and path.
func bareLink(s string, i int) (start, end int, sense senses) {
	name := i
	if strings.HasPrefix(s[i:], "//") {
		name += len("//")
	} else if oneOf(s[i], "._") { // a sentence's end, or emphasis
		i++
		name++
	}
	end = hostEnd(s, name)
	host := s[name:end]
	if i > 0 && s[i-1] == '_' {
		host = strings.TrimRight(host, "_")
		end = name + len(host)
	}
	if !strings.Contains(host, ".") && host != "localhost" {
		return 0, 0, 0
	}
	tail := end
	if at(s, tail) == '.' && at(s, tail+1) == '/' {
		tail++
	}
	if at(s, tail) == ':' && isDigit(at(s, tail+1)) {
		tail = skip(s, tail+1, isDigit)
	}
	hasPath := at(s, tail) == '/' || at(s, tail) == '?' && isAlnum(at(s, tail+1))
	switch {
	case host == "localhost" || isDigit(host[len(host)-1]) && isIP(host):
		if tail == end && !hasPath {
			return i, end, asHost
		}
	case !hasPrefixFold(host, "www.") && !isDomain(host, hasPath, at(s, end)):
		return 0, 0, 0
	}
	if hasPath || at(s, tail) == '#' {
		return i, urlEnd(s, i, tail), asLink
	}
	if tail == end && name == i && at(s, i-1) != '.' {
		return i, end, asLink | asPath
	}
	return i, tail, asLink
}

// hostEnd returns the end of the host name at s[i].
func hostEnd(s string, i int) int {
	start, end := i, i
	for {
		stop := wordEnd(s, i, "-_")
		if stop == i {
			return end
		}
		// After a dot, another script is more of the name, or the next sentence.
		if r, _ := utf8.DecodeRuneInString(s[i:]); i > start && scriptOf(r) == otherScript && at(s, stop) != '.' && !isTopLevel(s[i:stop]) {
			return end
		}
		if end = i + len(strings.TrimRight(s[i:stop], "-")); at(s, stop) != '.' {
			return end
		}
		i = stop + 1
	}
}

// urlEnd returns the end of the URL that starts at s[start] and runs at least to s[i], less the punctuation of the sentence.
func urlEnd(s string, start, i int) int {
	const marks = `/\._-~%+=&?#:;,@!$*^`
	least, depth := i, 0
scan:
	for {
		switch i = wordEnd(s, i, marks); at(s, i) {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				break scan
			}
		case '\'':
			if at(s, start-1) == '\'' {
				break scan
			}
		default:
			r, size := utf8.DecodeRuneInString(s[i:])
			if last, _ := utf8.DecodeLastRuneInString(s[:i]); scriptOf(last) != otherScript || scriptOf(r) != latinLike && !unicode.IsSymbol(r) || size == 1 && !isAlnum(s[i]) {
				break scan
			}
			continue // Latin after another script is more of the same path
		}
		i++
	}
	closing := ".,:;!?*~'([{"
	if at(s, start-1) == '_' {
		closing += "_"
	}
	return least + len(strings.TrimRight(s[least:i], closing))
}

// isDomain tells a domain from a file's name, code, or two sentences with no space between. next is the byte after it.
func isDomain(host string, hasPath bool, next byte) bool {
	ending := host[strings.LastIndexByte(host, '.')+1:]
	small := strings.ToLower(ending)
	switch small {
	case "com", "org", "net", "example":
		return true
	}
	if !hasPath {
		capitalised := ending != small && ending != strings.ToUpper(ending)
		if capitalised || next == '(' || strings.Contains(host, "_") || ordinaryEndings()[small] {
			return false
		}
	}
	return isTopLevel(small)
}

func isTopLevel(label string) bool {
	const longestLabel = 63
	switch label {
	case "example", "test", "invalid", "localhost", "local", "internal", "onion":
		return true
	}
	if len(label) > longestLabel || !isLetter(label[0]) && label[0] < utf8.RuneSelf {
		return false
	}
	if !isASCII(label) {
		label, _ = idna.Lookup.ToASCII(label) // a label that fails is on no list
	}
	// Under "co", since some countries list only their second-level names.
	_, listed := publicsuffix.PublicSuffix("co." + label)
	if !listed {
		_, listed = publicsuffix.PublicSuffix(label)
	}
	return listed
}

// ordinaryEndings are the top-level domains that far more often end the name of a file or a field. They make a link only with a path.
var ordinaryEndings = sync.OnceValue(func() map[string]bool {
	return setOf(`md py sh rs pl pm ps so cc mk ml mm tf ac am sc cr gd mo pt sv zip mov java cab map pub prof target properties
		id is as at do in it to no my name email phone mobile data date day host services style test local internal invalid
		run save open read call next new now show search select total channel group author book report review audio auto bar box
		build center city company compare contact country events fail final foo global help here home how jobs like menu network
		one photo pid place play plus post prod property rest room safe security seek storage stream team today tools video
		watch you`)
})
