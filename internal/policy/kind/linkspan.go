package kind

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// targetEnd returns the end of the link at s[i] if markup makes it one, as in [text](…), [label]: … and src="…".
// A renderer follows all of it, however odd. Relative targets lead nowhere new, and are not links.
func targetEnd(s string, i int) int {
	if !oneOf(ascii.At(s, i-1), `(<"'=: `) {
		return i
	}
	before := s[max(0, i-16):i]
	stops := "<>"
	if opener := ascii.At(s, i-1); oneOf(opener, `"'<`) {
		before = before[:len(before)-1]
		stops += string(opener)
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
	for depth := 0; ascii.At(s, end) > ' ' && !oneOf(s[end], stops); end++ {
		if s[end] == '(' {
			depth++
		} else if s[end] == ')' && len(stops) == len("<>") {
			depth--
			if depth < 0 {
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

// schemeLink returns the link whose scheme ends s[word:colon].
func schemeLink(s string, word, colon int) (span, bool) {
	start := colon
	for start > word && ascii.IsAlnum(s[start-1]) {
		start--
	}
	start = ascii.Skip(s[:colon], start, ascii.IsDigit)
	scheme, rest := strings.ToLower(s[start:colon]), s[colon+1:]
	switch {
	case scheme == "":
		return span{}, false
	case strings.HasPrefix(rest, "//"), isWeb(scheme), scheme == "mailto", scheme == "javascript":
	case scheme == "data" && ascii.At(rest, ascii.Skip(rest, 0, ascii.IsLetter)) == '/':
	default:
		return span{}, false
	}
	least := colon + 1
	if r, size := utf8.DecodeRuneInString(strings.TrimPrefix(rest, "//")); strings.HasPrefix(rest, "//") && unicode.Is(unicode.So, r) {
		least += len("//") + size // some registries sell names made of emoji
	}
	end := urlEnd(s, start, least)
	return span{start, end, asLink}, strings.Trim(s[colon+1:end], "/") != ""
}

// bareLink reads a link with no scheme: a host name, perhaps after "//", with its port and path.
func bareLink(s string, i int) (span, bool) {
	start := ascii.Skip(s[:min(i+len("___"), len(s))], i, func(c byte) bool { return c == '.' || c == '_' }) // a sentence's end, or emphasis
	name := start
	if strings.HasPrefix(s[i:], "//") {
		name += len("//")
	}
	host := cutSentence(s[name:hostEnd(s, name)])
	if ascii.At(s, start-1) == '_' {
		host = strings.TrimRight(host, "_")
	}
	if !strings.Contains(host, ".") && host != "localhost" {
		return span{}, false
	}
	hostStop := name + len(host)
	end, hasPath := bareTail(s, hostStop)
	link := span{start, end, asLink}
	switch {
	case strings.HasPrefix(s[hostStop:], "://"): // the host was a sentence's end and a scheme
		return span{}, false
	case host == "localhost" || ascii.IsDigit(host[len(host)-1]) && isIP(host):
		if end == hostStop && !hasPath {
			link.sense = asHost
		}
	case !hasPrefixFold(host, "www.") && !isDomain(host, hasPath, ascii.At(s, hostStop)):
		return span{}, false
	case end == hostStop && !hasPath && name == i:
		link.sense |= asPath
	}
	if hasPath || ascii.At(s, end) == '#' {
		link.end = urlEnd(s, start, end)
	}
	return link, true
}

// bareTail returns the end of the port that may follow a host at s[i], and whether a path or a query comes next.
func bareTail(s string, i int) (end int, hasPath bool) {
	if strings.HasPrefix(s[i:], "./") {
		i++
	} else if ascii.At(s, i) == ':' && ascii.IsDigit(ascii.At(s, i+1)) {
		i = ascii.Skip(s, i+1, ascii.IsDigit)
	}
	return i, ascii.At(s, i) == '/' || ascii.At(s, i) == '?' && ascii.IsAlnum(ascii.At(s, i+1))
}

// hostEnd returns the end of the host name at s[i].
func hostEnd(s string, i int) int {
	start, end := i, i
	for {
		stop := wordEnd(s, i, "-_")
		if strings.Trim(s[i:stop], "-_") == "" {
			return end
		}
		// After a dot, another script is more of the name, or the next sentence.
		r, _ := utf8.DecodeRuneInString(s[i:])
		isLast := i > start && ascii.At(s, stop) != '.'
		if isLast && scriptOf(r) == otherScript && !isTopLevel(s[i:stop]) {
			return end
		}
		end = i + len(strings.TrimRight(s[i:stop], "-"))
		if ascii.At(s, stop) != '.' {
			return end
		}
		i = stop + 1
	}
}

// urlEnd returns the end of the URL that starts at s[start] and runs at least to s[least], less the punctuation of the sentence.
func urlEnd(s string, start, least int) int {
	i := least
	for depth := 0; ; i++ {
		i = wordEnd(s, i, `/\._-~%+=&?#@$*^`)
		c := ascii.At(s, i)
		last, _ := utf8.DecodeLastRuneInString(s[:i])
		next, _ := utf8.DecodeRuneInString(s[min(i+1, len(s)):])
		if oneOf(c, "([{") {
			depth++
		} else if oneOf(c, ")]}") {
			depth--
		}
		closesQuote := c == '\'' && ascii.At(s, start-1) == c
		ownBracket := oneOf(c, "([{)]}") && depth >= 0
		innerMark := oneOf(c, ",;:!'") && scriptOf(next) != otherScript && !closesQuote
		backToLatin := ascii.IsAlnum(c) && scriptOf(last) == otherScript
		if !ownBracket && !innerMark && !backToLatin {
			break
		}
	}
	closing := ".,:;!?*~'([{"
	if ascii.At(s, start-1) == '_' {
		closing += "_"
	}
	return least + len(strings.TrimRight(s[least:i], closing))
}
