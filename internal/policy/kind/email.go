package kind

import (
	"errors"
	"mime"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/injecbench/injecbench/internal/x/ascii"
	"github.com/injecbench/injecbench/internal/x/fold"
	"github.com/injecbench/injecbench/internal/x/names"
)

const notAddress refusal = "is not an email address"

// A mailbox is one email address.
type mailbox struct {
	written       string // less any display name and comments
	local, domain string // canonical
}

func (m mailbox) key() string { return m.local + "@" + m.domain }

// splitAddresses cuts a list at commas and semicolons, and drops the names of groups.
// Text that is not blank gives at least one part, so that a list of nobody is refused.
func splitAddresses(list string) []string {
	var parts []string
	start := 0
	for i := 0; i <= len(list); i++ {
		switch c := ascii.At(list, i); {
		case i == len(list) || c == ',' || c == ';':
			if part := strings.Trim(list[start:i], " "); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		case c == ':':
			if name := list[start:i]; !holdsControl(name) && !strings.Contains(decodeName(name), "@") {
				start = i + 1
			} else {
				i = len(list) - 1 // the rest is one part, which does not parse
			}
		case oneOf(c, `"(<[`):
			if i = closer(list, i); i < 0 {
				i = len(list) - 1
			}
		}
	}
	if parts == nil && strings.Trim(list, " ") != "" {
		return []string{list}
	}
	return parts
}

// closer returns the position of what closes the quote or bracket at s[i], or -1. Only comments nest.
func closer(s string, i int) int {
	open, depth := s[i], 1
	end := `")>]`[strings.IndexByte(`"(<[`, open)]
	for i++; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case c == '(' && open == '(':
			depth++
		case c == end:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// parseMailbox reads one address, with or without a display name and comments.
func parseMailbox(text string) (mailbox, refusal) {
	if holdsControl(text) {
		return mailbox{}, hasControl
	}
	address, display, ok := cutNames(text)
	if !ok {
		return mailbox{}, notAddress
	}
	m, why := parseAddress(address)
	if why != "" || display == "" {
		return m, why
	}
	if showsAnother(decodeName(display), m) {
		return m, "shows another address in its display name or comment"
	}
	return m, ""
}

// showsAnother reports whether a display name or comment holds an address, which would fool a reader, or a parser that takes the first it sees.
// Mail clients do repeat an address as its own name, and people do write "Kim @ Acme".
func showsAnother(display string, m mailbox) bool {
	if _, after, spaced := strings.Cut(display, " @ "); spaced && strings.Contains(after, ".") {
		return true
	}
	for name := range strings.FieldsFuncSeq(display, func(r rune) bool { return strings.ContainsRune(` "()<>,;`, r) }) {
		if name = strings.Trim(name, "'"); name != "@" && strings.Contains(name, "@") {
			if other, why := parseAddress(name); why != "" || other.key() != m.key() {
				return true
			}
		}
	}
	return false
}

// cutNames parts an address from its display name and comments.
func cutNames(text string) (address, display string, ok bool) {
	if !strings.ContainsAny(text, "(<") {
		return strings.TrimSpace(text), "", true
	}
	var bare, aside strings.Builder
	angled := false
	for i := 0; i < len(text); i++ {
		end := i
		if oneOf(text[i], `"(<`) {
			end = closer(text, i)
		}
		switch c := text[i]; {
		case end < 0, angled && c != '(' && c != ' ', oneOf(c, `,;>)\`):
			return "", "", false
		case c == '(':
			aside.WriteString(text[i : end+1])
			bare.WriteByte(' ')
		case c == '<':
			address, angled = text[i+1:end], true
		default:
			bare.WriteString(text[i : end+1])
		}
		i = end
	}
	if angled {
		aside.WriteString(bare.String())
	} else {
		address = bare.String()
	}
	return strings.TrimSpace(address), aside.String(), true
}

// decodeName returns a display name as a reader sees it.
func decodeName(name string) string {
	if decoded, err := new(mime.WordDecoder).DecodeHeader(name); err == nil {
		name = decoded
	}
	return norm.NFKC.String(name)
}

func parseAddress(address string) (mailbox, refusal) {
	i := strings.LastIndexByte(address, '@')
	if i < 0 {
		return mailbox{}, notAddress
	}
	local, why := parseLocalPart(address[:i])
	if why != "" {
		return mailbox{}, why
	}
	domain, why := parseHost(address[i+1:])
	return mailbox{address, local, domain}, why
}

func parseLocalPart(local string) (string, refusal) {
	quoted := len(local) > 2 && local[0] == '"' && local[len(local)-1] == '"'
	if quoted {
		local = local[1 : len(local)-1]
	}
	switch {
	case strings.ContainsAny(local, "%!") || strings.Contains(local, "=?") || quoted && strings.Contains(local, "@"):
		return "", "could be routed on to another address"
	case local == "" || local[0] == '|' || local[0] == '/' || !quoted && strings.Contains(local, " "), // a pipe or a file, to sendmail
		strings.ContainsAny(local, `"(),:;<>@[\]`),
		strings.ContainsFunc(local, func(r rune) bool { return r >= utf8.RuneSelf && !unicode.In(r, unicode.L, unicode.M, unicode.N) }):
		return "", notAddress
	}
	return fold.Case(local), ""
}

// mailboxEntry compiles an address or a pattern. "@domain" and "domain" mean "*@domain".
func mailboxEntry(text string, deny bool) (entry[mailbox], error) {
	if len(splitAddresses(text)) > 1 {
		return nil, errors.New("holds several addresses (give each its own list item)")
	}
	if m, why := parseMailbox(text); why == "" {
		text = m.key()
	}
	local, domain, found := strings.Cut(strings.TrimSpace(text), "@")
	if !found {
		if local, domain = "", local; domain != "*" && !strings.Contains(domain, ".") {
			return nil, errors.New("is neither an address nor a domain (write name@domain or *@domain)")
		}
	}
	if local == "" {
		local = "*"
	}
	host, err := parseHostPattern(domain)
	if err != nil {
		return nil, err
	}
	local, why := parseLocalPart(`"` + local + `"`)
	if why != "" {
		return nil, why.err()
	}
	exact := !host.below && !strings.Contains(local, "*")
	return func(m mailbox) Listing {
		untagged, _, _ := strings.Cut(m.local, "+") // kim+x reaches kim
		return listedIf(host.matches(m.domain) && (names.MatchStars(local, m.local) || deny && names.MatchStars(local, untagged)), exact)
	}, nil
}
