package kind

import (
	"path"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

const notURL refusal = "is not a URL"

// reserved holds the bytes that mean something else once decoded.
const reserved = "%/?#\\&=+;"

// A location is a URL in parts.
type location struct {
	scheme          string // "" if none was written
	host, port      string // port is "" if it is the scheme's default
	path            string // with its dot segments
	query, fragment string // each with its mark
	cleaned         string // the path that a server would serve
	unmasked        string // and that the most lenient one would
}

func isWeb(scheme string) bool { return scheme == "" || scheme == "http" || scheme == "https" }

// key keeps dot segments: a client may send them, and whatever is written between them.
func (u location) key() string {
	scheme := ""
	if !isWeb(u.scheme) {
		scheme = u.scheme + "://"
	}
	return scheme + u.hostAndPort() + strings.TrimSuffix(u.path, "/") + u.query + u.fragment
}

func (u location) hostAndPort() string {
	if u.port == "" {
		return u.host
	}
	return u.host + ":" + u.port
}

func parseURL(text string) (location, refusal) {
	if holdsControl(text) {
		return location{}, hasControl
	}
	text = strings.Trim(text, " ")
	if _, after, _ := strings.Cut(text, " "); strings.Contains(after, "://") {
		return location{}, "holds more than one URL"
	}
	u, why := splitURL(text)
	if why != "" {
		return u, why
	}
	if u.host != "" || isWeb(u.scheme) {
		if u.host, why = parseHost(u.host); why != "" {
			return u, why
		}
	}
	if u.scheme == "" && u.port == "" && !strings.ContainsAny(u.host, ".:") && u.host != "localhost" {
		return u, notURL
	}
	if u.port, why = parsePort(u.scheme, u.port); why != "" {
		return u, why
	}
	return u, u.resolvePath()
}

// splitURL cuts a URL or a pattern into its parts, and leaves the host and the port as written.
func splitURL(text string) (u location, why refusal) {
	if i := strings.IndexByte(text, '#'); i >= 0 {
		text, u.fragment = text[:i], text[i:]
	}
	if i := strings.IndexByte(text, '?'); i >= 0 {
		text, u.query = text[:i], percentDecode(text[i:], reserved)
	}
	if strings.Contains(text, `\`) {
		return u, "holds a backslash, which clients read differently"
	}
	u.scheme, text = cutScheme(text)
	text, slashes := strings.CutPrefix(text, "//")
	if !slashes && u.scheme != "" {
		if u.path = percentDecode(text, reserved); isWeb(u.scheme) || u.scheme == "file" && ascii.At(text, 0) != '/' {
			return u, notURL
		}
		return u, ""
	}
	if i := strings.IndexByte(text, '/'); i >= 0 {
		text, u.path = text[:i], percentDecode(text[i:], reserved)
	}
	if strings.Contains(text, "@") {
		return u, "has a user name before its host"
	}
	if i := strings.LastIndexByte(text, ':'); i > strings.LastIndexByte(text, ']') {
		text, u.port = text[:i], text[i+1:]
	}
	u.host = text
	return u, ""
}

// cutScheme tells "scheme:rest" from "host:port".
func cutScheme(text string) (scheme, rest string) {
	i := ascii.Skip(text, 0, isSchemeByte)
	if ascii.At(text, i) != ':' || !ascii.IsLetter(text[0]) {
		return "", text
	}
	scheme, rest = strings.ToLower(text[:i]), text[i+1:]
	port, _, _ := strings.Cut(rest, "/")
	if (isNumeral(port) || port == "*") && !isHostless(scheme) && !isWeb(scheme) {
		return "", text
	}
	return scheme, rest
}

func isSchemeByte(c byte) bool { return ascii.IsAlnum(c) || c == '+' || c == '-' || c == '.' }

// isHostless reports whether scheme is a well-known one that needs no "//".
func isHostless(scheme string) bool {
	switch scheme {
	case "javascript", "vbscript", "data", "blob", "file", "mailto", "tel", "sms", "about", "view-source":
		return true
	}
	return false
}

func parsePort(scheme, port string) (string, refusal) {
	if port == "" {
		return "", ""
	}
	n, err := strconv.ParseUint(port, 10, 16)
	switch {
	case err != nil:
		return "", "has no valid port"
	case n == 80 && (scheme == "" || scheme == "http"), n == 443 && (scheme == "" || scheme == "https"):
		return "", ""
	}
	return strconv.FormatUint(n, 10), ""
}

func (u *location) resolvePath() refusal {
	unmasked, ok := unmask(u.path)
	if strings.ContainsFunc(unmasked, isControl) {
		return hasControl
	}
	// Browsers take "/a//.." to "/a/", and servers that merge slashes take it to "/".
	if plain, _ := climbs(u.path); !ok || hidesClimb(u.path, unmasked) || plain > 0 && strings.Contains(u.path, "//") {
		return hiddenClimb
	}
	u.cleaned, u.unmasked = cleanURLPath(u.path), cleanURLPath(dropParameters(unmasked))
	return ""
}

func cleanURLPath(p string) string {
	if !strings.HasPrefix(p, "/") {
		p = "/" + p
	}
	return path.Clean(p)
}

// dropParameters reads "/a;x/b" as servlet containers do.
func dropParameters(p string) string {
	if !strings.Contains(p, ";") {
		return p
	}
	segments := strings.Split(p, "/")
	for i, segment := range segments {
		segments[i], _, _ = strings.Cut(segment, ";")
	}
	return strings.Join(segments, "/")
}
