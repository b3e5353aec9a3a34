package kind

import (
	"io"
	"mime"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const showsAnother refusal = "shows another address in its display name or comment"

// checkNames refuses a display name or comment that would fool a reader, or that some parser takes for an address of its own.
func (m mailbox) checkNames(display string) refusal {
	shown, ok := decodeName(display)
	switch bare := unquoted(display); {
	case !ok:
		return "has an encoded display name or comment that mail programs read differently"
	case m.namesAnother(shown):
		return showsAnother
	case strings.ContainsAny(bare, "@[]:") && !m.is(withoutComments(display)):
		// To Python, `Kim @ Acme <kim@acme.example>` is mail to Kim@Acme. Clients do repeat an address as its own name.
		return `has "@", ":" or a bracket in its display name, where parsers find another address (put the name in double quotes)`
	}
	return ""
}

func (m mailbox) is(address string) bool {
	other, why := parseAddress(strings.Trim(address, " "))
	return why == "" && other.key() == m.key()
}

// namesAnother reports whether a reader sees an address other than m in a name. People do write "Kim @ Acme".
func (m mailbox) namesAnother(shown string) bool {
	words := strings.FieldsFunc(shown, func(r rune) bool { return strings.ContainsRune(` "()<>,;`, r) })
	afterSign := false
	for _, word := range words {
		word = strings.Trim(word, "'")
		switch {
		case word == "@":
			afterSign = true
		case strings.Contains(word, "@") && !m.is(word), afterSign && strings.Contains(word, "."):
			return true
		}
	}
	return false
}

// isGroupName reports whether every parser takes name, which stands before a colon, for the name of a group.
func isGroupName(name string) bool {
	shown, ok := decodeName(name)
	if !ok || strings.TrimSpace(withoutComments(name)) == "" {
		return false
	}
	return !strings.Contains(shown, "@") && !strings.ContainsAny(unquoted(name), `<>[]\)`)
}

// unquoted returns text without its quoted strings and comments.
func unquoted(text string) string { return without(text, `"(`) }

func withoutComments(text string) string { return without(text, "(") }

func without(text, openers string) string {
	var rest strings.Builder
	for i := 0; i < len(text); i++ {
		if !oneOf(text[i], openers) {
			rest.WriteByte(text[i])
			continue
		}
		end := closer(text, i)
		if end < 0 {
			return rest.String() + text[i:]
		}
		i = end
	}
	return rest.String()
}

var (
	// Some parsers read an encoded word first and others the quotes and brackets in it, so it may hold none.
	encodedWord = regexp.MustCompile(`=\?[\w-]+\?[bBqQ]\?[\w!*+/=.'-]*\?=`)

	// These character sets write "@" and line ends as ASCII does, which is all that is looked for.
	likeASCII = regexp.MustCompile(`^(iso-8859-|iso-2022-|windows-125|koi8-|gb|big5|euc-|shift_jis|ks_c)`)

	nameDecoder = mime.WordDecoder{CharsetReader: func(charset string, input io.Reader) (io.Reader, error) {
		if !likeASCII.MatchString(charset) {
			return nil, io.ErrUnexpectedEOF
		}
		return input, nil
	}}
)

// decodeName returns a name as a reader sees it, and whether all readers see that.
func decodeName(name string) (string, bool) {
	if holdsControl(name) || strings.Contains(encodedWord.ReplaceAllString(name, ""), "=?") {
		return "", false
	}
	shown, err := nameDecoder.DecodeHeader(name)
	decoded := err == nil && !strings.Contains(shown, "=?")
	return norm.NFKC.String(shown), decoded && !strings.ContainsAny(shown, "\r\n\x00")
}
