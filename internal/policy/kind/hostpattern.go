package kind

import (
	"errors"
	"strings"
)

// A hostPattern matches a name, the names below it, or both. With no name it matches every host.
type hostPattern struct {
	host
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
	h, why := parseHost(text)
	if why != "" {
		return p, why.err()
	}
	p.host = h
	return p, nil
}

// whole returns the pattern for p's domain and every name below it.
func (p hostPattern) whole() hostPattern { return hostPattern{host: p.host, self: true, below: true} }

// allows holds if every client takes h for a host of the pattern.
func (p hostPattern) allows(h host) bool {
	return p.covers(p.name, h.name) && (p.covers(p.former, h.former) || p.covers(p.name, h.former))
}

// denies holds if some client does.
func (p hostPattern) denies(h host) bool {
	switch p.name {
	case "localhost", "127.0.0.1", "[::1]", "0.0.0.0":
		if h.isLocal() {
			return true
		}
	}
	return p.covers(p.name, h.name) || p.covers(p.former, h.former)
}

func (p hostPattern) covers(domain, name string) bool {
	rest, ok := strings.CutSuffix(name, domain)
	switch {
	case !ok:
		return false
	case rest == "" && p.self:
		return true
	}
	return p.below && (domain == "" || strings.HasSuffix(rest, "."))
}
