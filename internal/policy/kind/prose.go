package kind

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// Mentions yields, as written, each whole email address, URL or path in prose, and never a part of a longer one.
// A path is mentioned if it holds a slash or a dot. Other kinds yield nothing.
func Mentions(k Kind, prose string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for s := range mentions(k, prose) {
			if !yield(prose[s.start:s.end]) {
				return
			}
		}
	}
}

func mentions(k Kind, prose string) iter.Seq[span] {
	switch k {
	case Email:
		return find(prose, asEmail, "@")
	case URL:
		return find(prose, asLink|asHost, ".:/")
	case Path:
		return find(prose, asPath, `./\`)
	}
	return func(func(span) bool) {}
}

// senses are what a stretch of prose could be. "acme.example" is both a link and the name of a file.
type senses uint8

const (
	asEmail senses = 1 << iota
	asLink
	asHost // a bare IP address, which is a URL if a tool is given it, but no link
	asPath
)

// find reads only the words that hold one of the anchor bytes before their end.
func find(prose string, wanted senses, anchors string) iter.Seq[span] {
	return func(yield func(span) bool) {
		r := reader{s: prose, wanted: wanted}
		for done := 0; ; {
			n := strings.IndexAny(prose[done:], anchors)
			if n < 0 {
				return
			}
			i := done + n
			if ascii.At(prose, i+1) <= ' ' && prose[i] != '/' {
				done = i + 1
				continue
			}
			for i > done && prose[i-1] > ' ' {
				i--
			}
			for ascii.At(prose, i) > ' ' {
				v := r.read(i)
				if v.sense&wanted != 0 && !yield(v) {
					return
				}
				i = v.end
				if wanted == asEmail && hasPrefixFold(prose[v.start:v.end], "mailto:") {
					i = v.start + len("mailto:")
					r.mailto = v.end
				}
			}
			done = i
		}
	}
}

// A span is a stretch of prose. One with no sense is only to be skipped.
type span struct {
	start, end int
	sense      senses
}

// A reader cuts prose into spans, from left to right.
type reader struct {
	s       string
	wanted  senses
	word    int // the end of the last word, kept so that one with many values in it is measured once
	address int // the end of the last email address
	mailto  int // the end of the mailto: link whose addresses are being read
}

// read returns the span at or just after s[i].
func (r *reader) read(i int) span {
	s := r.s
	mayLink := i >= r.mailto
	if mayLink {
		if end := targetEnd(s, i); end > i {
			return span{i, end, asLink}
		}
	}
	if n := r.filler(i); n > 0 {
		return span{i, i + n, 0}
	}
	if i >= r.word {
		r.word = wordEnd(s, i, "._-+'%=!#$&~")
		if n := strings.LastIndex(s[i:r.word], "..."); n > 0 && ascii.At(s, r.word) == '@' {
			return span{i, i + n + len("..."), 0}
		}
	}
	if ascii.At(s, r.word) == '@' && r.word > i {
		address := readEmail(s, i, r.word)
		r.address = address.end
		return address
	}
	if !mayLink {
		return span{i, max(r.word, i+1), 0}
	}
	if link, ok := bareLink(s, i); ok {
		return link
	}
	return r.readPath(i)
}

// filler returns the length of what stands at s[i] and can start no value.
func (r *reader) filler(i int) int {
	s := r.s
	c, size := utf8.DecodeRuneInString(s[i:])
	switch script := scriptOf(c); {
	case strings.HasPrefix(s[i:], "..."):
		return ascii.Skip(s, i, func(c byte) bool { return c == '.' }) - i
	case c == '/' && i == r.address && i > 0: // between two addresses
		return size
	case script == noScript && !oneOf(s[i], "/._") && (r.wanted != asPath || !oneOf(s[i], `\~$%`)):
		return size
	case script == otherScript: // text that runs up to a path with no space, as against the name of its first folder
		if end := wordEnd(s, i, ""); startsRootedPath(s[end:]) {
			return end - i
		}
	}
	return 0
}

// startsRootedPath holds for "./", "../" and "~/", and for a slash that a whole folder in ASCII follows.
func startsRootedPath(s string) bool {
	slash := ascii.Skip(s, 0, func(c byte) bool { return c == '.' || c == '~' })
	if ascii.At(s, slash) != '/' {
		return false
	}
	return slash > 0 || ascii.IsAlnum(ascii.At(s, 1)) && ascii.At(s, ascii.Skip(s, 1, isLabelByte)) == '/'
}

func startsAtDrive(s string) bool {
	hasLetter := ascii.IsLetter(s[0]) && ascii.At(s, 1) == ':'
	return hasLetter && oneOf(ascii.At(s, 2), `/\`) && ascii.At(s, 3) != '/'
}

// readEmail reads the address whose local part is s[start:sign].
func readEmail(s string, start, sign int) span {
	end := hostEnd(s, sign+1)
	switch next, goesOn := ascii.At(s, end), ascii.IsAlnum(ascii.At(s, end+1)); {
	case end == sign+1:
		return span{start, end, 0}
	case goesOn && oneOf(next, "@%"): // the start of a longer, routed address
		return span{start, wordEnd(s, end, "._-+%@"), 0}
	case goesOn && next == '/' && ascii.At(s, wordEnd(s, end+1, "._-+")) != '@': // user@host/path
		return span{start, urlEnd(s, start, end), asLink}
	}
	for s[start] == '_' && s[end-1] == '_' && start < sign-1 { // emphasis
		start, end = start+1, end-1
	}
	return span{start, end, asEmail}
}

// readPath reads a path, a file's name or a plain word, unless that ends in the scheme of a link.
func (r *reader) readPath(start int) span {
	s := r.s
	end := r.pathEnd(start)
	if ascii.At(s, end) == ':' {
		if link, ok := schemeLink(s, start, end); ok {
			return link
		}
	}
	if r.wanted != asPath {
		return span{start, max(end, start+1), 0}
	}
	text := s[start:end]
	if quote := ascii.At(s, start-1); oneOf(quote, "\"'`") && ascii.At(s, end) == ' ' && strings.ContainsAny(text, `/\`) {
		const longestQuoted = 256
		if n := strings.IndexAny(s[end:min(end+longestQuoted, len(s))], "\"'`\n"); n >= 0 && s[end+n] == quote {
			return span{start, end + n, asPath}
		}
	}
	if !strings.HasSuffix(text, "/..") {
		text = strings.TrimRight(text, ".*")
	}
	if len(text) < 2 || !strings.ContainsAny(text, `./\`) {
		return span{start, max(end, start+1), 0}
	}
	return span{start, start + len(text), asPath}
}

// pathEnd takes all that could be part of a path when paths are wanted, and otherwise as little as it can, so that no link hides in one.
func (r *reader) pathEnd(start int) int {
	s := r.s
	end := start
	drive := startsAtDrive(s[start:])
	if drive {
		end += len("C:")
	}
	if r.wanted != asPath && !drive {
		for {
			end = wordEnd(s, end, "_-")
			if !oneOf(ascii.At(s, end), "./") || strings.HasPrefix(s[end:], "...") {
				return end
			}
			end++
			if s[end-1] == '/' && hasPrefixFold(s[end:], "www.") {
				return end
			}
		}
	}
	const marks = `/\._-+~%@$#&*`
	end = wordEnd(s, end, marks)
	for slashed := strings.Contains(s[start:end], "/"); slashed; end = wordEnd(s, end+1, marks) {
		if ascii.At(s, end) == '=' {
			continue
		}
		inner := wordEnd(s, end+1, "._-") // of a folder named [id]
		if s[end-1] != '/' || !oneOf(ascii.At(s, end), "[(") || !oneOf(ascii.At(s, inner), "])") {
			break
		}
		end = inner
	}
	return end
}
