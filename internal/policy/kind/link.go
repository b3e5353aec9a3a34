package kind

import (
	"iter"
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A Link is text that a reader or a renderer could follow to another site or program.
// It need not parse as a URL: one that does not is still a link, and nothing can vouch for it.
type Link struct {
	Text string // as written
	Key  string // the canonical form, or "" if Text does not parse
	Host string // canonical, with any port but the scheme's own; "" if Text does not parse or names no host

	// Offsets in the text that was read. Between HostStart and HostEnd stand the host, and any user name and port.
	Start, HostStart, HostEnd, End int
}

// Links yields each link in prose.
func Links(prose string) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		for s := range find(prose, asLink, `.:/\&`) {
			if !yield(linkAt(prose, s.start, s.end)) {
				return
			}
		}
	}
}

// ReadLink reads the whole of text as one link.
func ReadLink(text string) Link { return linkAt(text, 0, len(text)) }

func linkAt(s string, start, end int) Link {
	l := Link{Text: s[start:end], Start: start, HostEnd: end, End: end}
	l.HostStart = ascii.Skip(s[:end], start, func(c byte) bool { return oneOf(c, ` "'(<[/`) })
	l.HostStart += SchemeLen(s[l.HostStart:end])
	if n := strings.IndexAny(s[l.HostStart:end], "/?#"); n >= 0 {
		l.HostEnd = l.HostStart + n
	}
	if u, why := parseURL(l.Text); why == "" {
		l.Key = u.key()
		l.Host = u.hostAndPort()
	}
	return l
}

// SchemeLen returns the length of the "scheme://" that text begins with, or 0.
func SchemeLen(text string) int {
	n := ascii.Skip(text, 0, isSchemeByte)
	if !ascii.IsLetter(ascii.At(text, 0)) || !strings.HasPrefix(text[n:], "://") {
		return 0
	}
	return n + len("://")
}

// IsLink reports whether the whole of text is plainly a link: it begins with a scheme or with "www.".
func IsLink(text string) bool {
	const longestStart = 16
	text = strings.TrimSpace(text)
	if scheme, _, found := strings.Cut(text[:min(len(text), longestStart)], "://"); found {
		return !strings.Contains(scheme, " ") && !strings.Contains(text, "\n")
	}
	return len(text) > len("www.") && hasPrefixFold(text, "www.") && !strings.ContainsAny(text, " \n")
}
