package kind

import (
	"errors"
	"net/netip"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

const (
	longestHost = 1000 // in UTF-8: the 253 characters of DNS at four bytes each

	badHost refusal = "has no valid host name"
)

// parseHost returns a host's canonical form: lower-case ASCII with no final dot, or an IP address in its standard spelling.
func parseHost(host string) (string, refusal) {
	if inner, ok := strings.CutPrefix(host, "["); ok {
		return parseIPv6(inner)
	}
	if host = strings.TrimSuffix(host, "."); len(host) > longestHost {
		return "", badHost
	}
	if !ascii.Only(host) {
		if strings.ContainsFunc(host, isDisguise) {
			return "", "has an invisible or look-alike character in its host name"
		}
		var err error
		if host, err = idna.Lookup.ToASCII(host); err != nil {
			return "", badHost
		}
	}
	host = strings.ToLower(host)
	var label string
	for label = range strings.SplitSeq(host, ".") {
		if label == "" || label[0] == '-' || ascii.Skip(label, 0, isLabelByte) < len(label) {
			return "", badHost
		}
	}
	// 0x7f.1, 2130706433 and 0177.0.0.1 are addresses to some clients, and other addresses or names to the rest.
	if isNumeral(label) || strings.HasPrefix(label, "0x") && ascii.Skip(label, 2, ascii.IsHex) == len(label) {
		if !isIP(host) {
			return "", "spells an IP address in a way that clients read differently"
		}
	}
	return host, ""
}

func parseIPv6(inner string) (string, refusal) {
	inner, closed := strings.CutSuffix(inner, "]")
	ip, err := netip.ParseAddr(inner)
	switch {
	case !closed || err != nil || !ip.Is6() || ip.Zone() != "":
		return "", badHost
	case ip.Is4In6():
		return ip.Unmap().String(), ""
	}
	return "[" + ip.String() + "]", ""
}

func isIP(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

func isLabelByte(c byte) bool { return ascii.IsAlnum(c) || c == '-' || c == '_' }

// isDisguise reports whether IDNA could drop r or turn it into another character, which only some clients do.
func isDisguise(r rune) bool {
	return r >= utf8.RuneSelf && (!unicode.In(r, unicode.L, unicode.M, unicode.Nd) ||
		unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) ||
		!norm.NFKC.IsNormalString(string(r)))
}

// A hostPattern matches a name, the names below it, or both. With no name it matches every host.
type hostPattern struct {
	name        string
	self, below bool
}

// parseHostPattern reads "name", "*.name" (any depth below it), ".name" (both) or "*".
func parseHostPattern(text string) (hostPattern, error) {
	p := hostPattern{self: true}
	if text == "*" || text == "**" {
		return hostPattern{below: true}, nil
	}
	if name, ok := strings.CutPrefix(strings.TrimLeft(text, "*"), "."); ok {
		p = hostPattern{self: text[0] == '.', below: true}
		text = name
	}
	if strings.ContainsAny(text, "*{") {
		return p, errors.New("has a wildcard inside its host (only a leading *. is one, as in *.acme.example)")
	}
	var why refusal
	if p.name, why = parseHost(text); why != "" {
		return p, why.err()
	}
	return p, nil
}

func (p hostPattern) matches(host string) bool {
	rest, ok := strings.CutSuffix(host, p.name)
	return ok && (p.self && rest == "" || p.below && (p.name == "" || strings.HasSuffix(rest, ".")))
}
