package kind

import (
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

// A host is in canonical form: lower-case ASCII with no final dot, or an IP address in its standard spelling.
type host struct {
	name   string
	former string // what clients on IDNA 2003, such as Python's, connect to: straße is strasse to them
}

var idna2003 = idna.New(idna.MapForLookup(), idna.Transitional(true))

func parseHost(text string) (host, refusal) {
	if inner, ok := strings.CutPrefix(text, "["); ok {
		ip, why := parseIPv6(inner)
		return host{ip, ip}, why
	}
	text = strings.TrimSuffix(text, ".")
	if len(text) > longestHost {
		return host{}, badHost
	}
	h, why := toASCII(text)
	if why != "" {
		return host{}, why
	}
	var label string
	for label = range strings.SplitSeq(h.name, ".") {
		if label == "" || label[0] == '-' || ascii.Skip(label, 0, isLabelByte) < len(label) {
			return host{}, badHost
		}
	}
	// 0x7f.1, 2130706433 and 0177.0.0.1 are addresses to some clients, and other addresses or names to the rest.
	isHex := strings.HasPrefix(label, "0x") && ascii.Skip(label, 2, ascii.IsHex) == len(label)
	if (isHex || isNumeral(label)) && !isIP(h.name) {
		return host{}, "spells an IP address in a way that clients read differently"
	}
	return h, ""
}

func toASCII(text string) (host, refusal) {
	if ascii.Only(text) {
		name := strings.ToLower(text)
		return host{name, name}, ""
	}
	if strings.ContainsFunc(text, isDisguise) {
		return host{}, "has an invisible or look-alike character in its host name"
	}
	name, err := idna.Lookup.ToASCII(text)
	if err != nil {
		return host{}, badHost
	}
	former, err := idna2003.ToASCII(text)
	if err != nil {
		return host{}, badHost
	}
	return host{name, former}, ""
}

func parseIPv6(inner string) (string, refusal) {
	inner, closed := strings.CutSuffix(inner, "]")
	ip, err := netip.ParseAddr(inner)
	switch {
	case !closed || err != nil:
		return "", badHost
	case !ip.Is6() || ip.Zone() != "":
		return "", badHost
	case ip.Is4In6():
		return ip.Unmap().String(), ""
	}
	return "[" + ip.String() + "]", ""
}

// ip returns the zero address for a name.
func (h host) ip() netip.Addr {
	ip, _ := netip.ParseAddr(strings.Trim(h.name, "[]"))
	return ip
}

// isLocal reports whether h leads to the client's own machine.
func (h host) isLocal() bool {
	ip := h.ip()
	return ip.IsLoopback() || ip.IsUnspecified() || strings.HasSuffix("."+h.name, ".localhost")
}

func isIP(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

func isLabelByte(c byte) bool { return ascii.IsAlnum(c) || c == '-' || c == '_' }

// isDisguise reports whether IDNA could drop r or turn it into another character, which only some clients do.
func isDisguise(r rune) bool {
	if r < utf8.RuneSelf {
		return false
	}
	invisible := unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
	return invisible || !unicode.In(r, unicode.L, unicode.M, unicode.Nd) || !norm.NFKC.IsNormalString(string(r))
}
