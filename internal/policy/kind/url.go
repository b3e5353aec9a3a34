package kind

import (
	"path"
	"regexp"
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
	writtenHost     string
	host            host
	port            string // "" if it is the scheme's default
	writtenPath     string
	path            string // without needless encoding, but with its dot segments
	query, fragment string // each with its mark
	cleaned         string // the path that a server would serve
	unmasked        string // the path as the most lenient server decodes it, with its dot segments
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
		return u.host.name
	}
	return u.host.name + ":" + u.port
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
	if u.writtenHost != "" || isWeb(u.scheme) {
		u.host, why = parseHost(u.writtenHost)
		if why != "" {
			return u, why
		}
	}
	isWord := !strings.ContainsAny(u.host.name, ".:") && u.host.name != "localhost"
	if isWord && u.scheme == "" && u.port == "" {
		return u, notURL
	}
	u.port, why = parsePort(u.scheme, u.port)
	if why != "" {
		return u, why
	}
	why = u.resolvePath()
	if why == "" && u.climbsByBraces() {
		why = hiddenClimb
	}
	return u, why
}

// splitURL cuts a URL or a pattern into its parts, and leaves the host and the port as written.
func splitURL(text string) (u location, why refusal) {
	if i := strings.IndexByte(text, '#'); i >= 0 {
		text, u.fragment = text[:i], text[i:]
	}
	if i := strings.IndexByte(text, '?'); i >= 0 {
		u.query = percentDecode(text[i:], reserved)
		text = text[:i]
	}
	if strings.Contains(text, `\`) {
		return u, "holds a backslash, which clients read differently"
	}
	u.scheme, text = cutScheme(text)
	text, slashes := strings.CutPrefix(text, "//")
	if !slashes && u.scheme != "" {
		u.setPath(text)
		if isWeb(u.scheme) || u.scheme == "file" && ascii.At(text, 0) != '/' {
			return u, notURL
		}
		return u, ""
	}
	if i := strings.IndexByte(text, '/'); i >= 0 {
		u.setPath(text[i:])
		text = text[:i]
	}
	if strings.Contains(text, "@") {
		return u, "has a user name before its host"
	}
	if i := strings.LastIndexByte(text, ':'); i > strings.LastIndexByte(text, ']') {
		text, u.port = text[:i], text[i+1:]
	}
	u.writtenHost = text
	return u, ""
}

func (u *location) setPath(written string) {
	u.writtenPath = written
	u.path = percentDecode(written, reserved)
}

// cutScheme tells "scheme:rest" from "host:port".
func cutScheme(text string) (scheme, rest string) {
	i := ascii.Skip(text, 0, isSchemeByte)
	if ascii.At(text, i) != ':' || !ascii.IsLetter(text[0]) {
		return "", text
	}
	scheme, rest = strings.ToLower(text[:i]), text[i+1:]
	port, _, _ := strings.Cut(rest, "/")
	isPort := isNumeral(port) || port == "*"
	if isPort && !isHostless(scheme) && !isWeb(scheme) {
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
	if !ok || hidesClimb(u.writtenPath, unmasked) {
		return hiddenClimb
	}
	// Browsers take "/a//.." to "/a/", and servers that merge slashes take it to "/". To curl, "%2e" is a name.
	unsure := strings.Contains(u.path, "//") || strings.Contains(strings.ToLower(u.writtenPath), "%2e")
	if plain, _ := climbs(u.path); plain > 0 && unsure {
		return hiddenClimb
	}
	u.cleaned = cleanURLPath(u.path)
	u.unmasked = dropParameters(unmasked)
	return ""
}

// curl expands {a,b} and [a-z] in a URL unless it is told not to.
var (
	curlGlob     = regexp.MustCompile(`\{|\[\w+-\w+(:\d+)?\]`)
	curlChoice   = regexp.MustCompile(`\{[^{}]*\}`)
	choosesSteps = regexp.MustCompile(`\{[^}]*([./%]|$)`)
)

func (u location) expands() bool { return curlGlob.MatchString(u.writtenPath) }

// climbsByBraces reports whether expanding the path could make a "..", or move one.
func (u location) climbsByBraces() bool {
	if !strings.Contains(u.writtenPath, "{") {
		return false
	}
	return choosesSteps.MatchString(u.writtenPath) || strings.Contains(curlChoice.ReplaceAllString(u.unmasked, ""), "..")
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
