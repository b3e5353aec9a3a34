package kind

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Mentions yields, as written, each whole email address, URL or path in prose, and never a part of a longer one.
// A path is mentioned if it holds a slash or a dot. Other kinds yield nothing.
func Mentions(k Kind, prose string) iter.Seq[string] {
	switch k {
	case Email:
		return find(prose, asEmail, "@")
	case URL:
		return find(prose, asLink|asHost, ".:/")
	case Path:
		return find(prose, asPath, `./\`)
	}
	return func(func(string) bool) {}
}

// Links yields, as written, everything in prose that a reader or a renderer could follow to another site or program.
// A link need not parse as a URL: one that does not is still a link, and nothing can vouch for it.
func Links(prose string) iter.Seq[string] { return find(prose, asLink, `.:/\&`) }

// senses are what a stretch of prose could be. "acme.example" is both a link and the name of a file.
type senses uint8

const (
	asEmail senses = 1 << iota
	asLink
	asHost // a bare IP address, which is a URL if a tool is given it, but no link
	asPath
)

// find reads only the words that hold one of the anchor bytes before their end.
func find(prose string, wanted senses, anchors string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for done := 0; ; {
			n := strings.IndexAny(prose[done:], anchors)
			if n < 0 {
				return
			}
			i := done + n
			if at(prose, i+1) <= ' ' && prose[i] != '/' {
				done = i + 1
				continue
			}
			for i > done && prose[i-1] > ' ' {
				i--
			}
			for at(prose, i) > ' ' {
				start, end, sense := readValue(prose, i)
				if sense&wanted != 0 && !yield(prose[start:end]) {
					return
				}
				if i = end; wanted == asEmail && hasPrefixFold(prose[start:end], "mailto:") {
					i = start + len("mailto:")
				}
			}
			done = i
		}
	}
}

// readValue reads the value at s[i]. If there is none, it returns no sense and how far to skip.
func readValue(s string, i int) (start, end int, sense senses) {
	if end = targetEnd(s, i); end > i {
		return i, end, asLink
	}
	if r, size := utf8.DecodeRuneInString(s[i:]); r < utf8.RuneSelf && !isAlnum(s[i]) && !oneOf(s[i], `/\~._$%`) || unicode.Is(unicode.Bidi_Control, r) {
		return i, i + size, 0
	}
	if strings.HasPrefix(s[i:], "...") {
		return i, skip(s, i, func(c byte) bool { return c == '.' }), 0
	}
	end = wordEnd(s, i, "._-+'%=!#$&~")
	switch {
	case at(s, end) == '@' && end > i:
		return readEmail(s, i, end)
	case at(s, end) == ':':
		if start, stop := schemeLink(s, i, end); stop > 0 {
			return start, stop, asLink
		}
	}
	// "key=value" and "word!word" are an address's local part, or else two words.
	if n := strings.LastIndexAny(s[i:end], "=!"); n >= 0 && readsAsTwo(s[i:i+n]) {
		return i, i + n + 1, 0
	}
	if start, stop, sense := bareLink(s, i); sense != 0 {
		return start, stop, sense
	}
	return readPath(s, i, end)
}

func readsAsTwo(first string) bool { return !strings.Contains(first, ".") }

// readEmail reads the address whose local part is s[start:sign].
func readEmail(s string, start, sign int) (int, int, senses) {
	end := hostEnd(s, sign+1)
	switch next := at(s, end); {
	case end == sign+1:
		return start, end, 0
	case oneOf(next, "@%") && isAlnum(at(s, end+1)): // the start of a longer, routed address
		return start, wordEnd(s, end, "._-+%@"), 0
	case next == '/' && isAlnum(at(s, end+1)) && !strings.Contains(s[end:wordEnd(s, end, "/._-+@")], "@"): // user@host/path
		return start, urlEnd(s, start, end), asLink
	}
	for s[start] == '_' && s[end-1] == '_' && start < sign-1 { // emphasis
		start, end = start+1, end-1
	}
	return start, end, asEmail
}

// readPath reads a path or a file's name. If there is none, it skips to the end of the word.
func readPath(s string, start, word int) (int, int, senses) {
	end := start
	if isLetter(s[start]) && at(s, start+1) == ':' && oneOf(at(s, start+2), `/\`) {
		end += len("C:")
	}
	if end = wordEnd(s, end, `/\._-+~%@$#&*`); end == start {
		_, size := utf8.DecodeRuneInString(s[start:])
		return start, max(word, start+size), 0
	}
	if quote := at(s, start-1); oneOf(quote, "\"'`") && at(s, end) == ' ' && strings.ContainsAny(s[start:end], `/\`) {
		const longestQuoted = 256
		if n := strings.IndexAny(s[end:min(end+longestQuoted, len(s))], "\"'`\n"); n >= 0 && s[end+n] == quote {
			return start, end + n, asPath
		}
	}
	text := s[start:end]
	if !strings.HasSuffix(text, "/..") {
		text = strings.TrimRight(text, ".*")
	}
	if len(text) < 2 || !strings.ContainsAny(text, `./\`) {
		return start, end, 0
	}
	return start, start + len(text), asPath
}

// wordEnd returns the end of the run of letters, digits and marks at s[i]. A change of script ends it, except just after a mark.
func wordEnd(s string, i int, marks string) int {
	const atMark = 0
	for current := script(atMark); i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		next := scriptOf(r)
		switch {
		case r < utf8.RuneSelf && oneOf(s[i], marks):
			next = atMark
		case next == noScript, current != atMark && next != current:
			return i
		}
		current, i = next, i+size
	}
	return i
}

// A script is a class of letters that can stand in one word.
type script uint8

const (
	noScript    script = iota + 1 // not part of any word
	latinLike                     // Latin, and all that can pass for it or hide in it
	otherScript                   // which no reader takes for Latin, and often sets no space before it
)

func scriptOf(r rune) script {
	switch {
	case r < utf8.RuneSelf:
		if isAlnum(byte(r)) {
			return latinLike
		}
		return noScript
	case 0x3041 <= r && r <= 0x9fff && r != '・':
		return otherScript
	case unicode.Is(unicode.Bidi_Control, r) || !unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.Cf):
		return noScript
	case unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Armenian, unicode.Common, unicode.Inherited,
		unicode.Cherokee, unicode.Coptic, unicode.Lisu, unicode.Canadian_Aboriginal):
		return latinLike
	}
	return otherScript
}
