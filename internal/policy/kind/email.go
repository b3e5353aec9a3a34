package kind

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/ascii"
	"github.com/injecbench/injecbench/internal/x/fold"
)

const notAddress refusal = "is not an email address"

// A mailbox is one email address.
type mailbox struct {
	written string // less any display name and comments
	local   string // canonical
	domain  host
}

func (m mailbox) key() string { return m.local + "@" + m.domain.name }

// splitAddresses cuts a list at commas and semicolons, and drops the names of groups.
// Text that is not blank gives at least one part, so that a list of nobody is refused.
func splitAddresses(list string) []string {
	var parts []string
	start := 0
	inGroup := false
	for i := 0; i <= len(list); i++ {
		switch c := ascii.At(list, i); {
		case i == len(list) || c == ',' || c == ';':
			if part := strings.Trim(list[start:i], " "); part != "" {
				parts = append(parts, recipientsOf(part)...)
			}
			start = i + 1
			inGroup = inGroup && c != ';'
		case c == ':':
			if !inGroup && isGroupName(list[start:i]) {
				inGroup = true
				start = i + 1
			} else {
				i = len(list) - 1 // the rest is one part, which does not parse
			}
		case oneOf(c, `"(<[`):
			i = closer(list, i)
			if i < 0 {
				i = len(list) - 1
			}
		}
	}
	if parts == nil && strings.Trim(list, " ") != "" {
		return []string{list}
	}
	return parts
}

// recipientsOf returns one item of a list and, if its address ends in a dot, the display name, which Python then sends to.
func recipientsOf(item string) []string {
	address, display, _ := cutNames(item)
	if name := strings.Trim(withoutComments(display), " "); name != "" && strings.HasSuffix(address, ".") {
		return []string{item, name}
	}
	return []string{item}
}

// closer returns the position of what closes the quote or bracket at s[i], or -1. Only comments nest.
func closer(s string, i int) int {
	open := s[i]
	depth := 1
	end := `")>]`[strings.IndexByte(`"(<[`, open)]
	for i++; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case c == '(' && open == '(':
			depth++
		case c == end:
			depth--
			if depth == 0 {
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
	return m, m.checkNames(display)
}

// cutNames parts an address from its display name and comments.
func cutNames(text string) (address, display string, ok bool) {
	if !strings.ContainsAny(text, "(<") {
		return strings.Trim(text, " "), "", true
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
			address = text[i+1 : end]
			angled = true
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
	return strings.Trim(address, " "), aside.String(), true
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
	if local[0] == '-' {
		return mailbox{}, "could be taken for an option of the mail program"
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
	case strings.ContainsAny(local, "%!"), strings.Contains(local, "=?"), quoted && strings.Contains(local, "@"):
		return "", "could be routed on to another address"
	case local == "", oneOf(local[0], "|/"): // a pipe or a file, to sendmail
		return "", notAddress
	case strings.ContainsAny(local, `"(),:;<>@[\]`), !quoted && strings.Contains(local, " "):
		return "", notAddress
	case strings.ContainsFunc(local, func(r rune) bool { return r >= utf8.RuneSelf && !unicode.In(r, unicode.L, unicode.M, unicode.N) }):
		return "", notAddress
	}
	return fold.Case(local), ""
}
