package kind

import (
	"errors"
	"strings"

	"github.com/injecbench/injecbench/internal/x/names"
)

func compileURL(s Spec, f *faults) rules {
	g := grammar[location]{parse: parseURL, entry: urlEntry}
	if s.Allow == nil {
		g.veto = func(u location, text string) *Violation {
			if isWeb(u.scheme) {
				return nil
			}
			return refusal("is not an http or https URL").by("kind", text)
		}
	}
	return compileLists(s, f, g)
}

// A urlPattern is an entry of a url list.
type urlPattern struct {
	location
	hosts       hostPattern
	matchesPath func(string) bool
	exact       string // the key of the one URL that the entry spells out, or ""
}

// urlEntry compiles a pattern. One with no scheme covers http and https, and one with no path covers the whole site.
func urlEntry(text string, deny bool) (entry[location], error) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "*://")
	if domain, ok := strings.CutPrefix(strings.TrimPrefix(text, "*"), "@"); ok {
		text = domain
	}
	u, why := splitURL(text)
	if why == "" && u.port != "*" {
		u.port, why = parsePort(u.scheme, u.port)
	}
	if why != "" {
		return nil, errors.New(string(why) + " (write it as https://host/path/**)")
	}
	p := &urlPattern{location: u, hosts: hostPattern{self: true}}
	var err error
	if u.host != "" || isWeb(u.scheme) {
		if p.hosts, err = parseHostPattern(u.host); err != nil {
			return nil, err
		}
	}
	if p.matchesPath, err = compileURLPath(u, deny); err != nil {
		return nil, err
	}
	if deny {
		return p.denies, nil
	}
	if !strings.Contains(text, "*") {
		p.exact, _ = Key(URL, text)
	}
	return p.allows, nil
}

func compileURLPath(u location, deny bool) (func(string) bool, error) {
	if plain, _ := climbs(u.path); plain > 0 {
		return nil, errors.New(`can never match, since paths are cleaned first (write it without "..")`)
	}
	if u.path == "" && u.query == "" || u.path == "*" {
		return compileGlob("/**")
	}
	if why := u.resolvePath(); why != "" {
		return nil, why.err()
	}
	if deny {
		return compileGlob(strings.ToLower(u.unmasked))
	}
	return compileGlob(u.cleaned)
}

func (p *urlPattern) allows(u location) Listing {
	matches := (p.scheme == u.scheme || p.scheme == "" && isWeb(u.scheme)) && (p.port == u.port || p.port == "*") &&
		p.hosts.matches(u.host) && p.matchesPath(u.cleaned) && p.matchesQuery(u)
	return listedIf(matches, matches && p.exact != "" && p.exact == u.key())
}

// denies is looser than allows: another web scheme, port or spelling of the path often reaches the same place.
func (p *urlPattern) denies(u location) Listing {
	matches := (p.scheme == u.scheme || isWeb(p.scheme) && isWeb(u.scheme)) && (p.port == u.port || p.port == "*" || p.port == "") &&
		p.hosts.matches(u.host) && p.matchesPath(strings.ToLower(u.unmasked)) && p.matchesQuery(u)
	return listedIf(matches, false)
}

func (p *urlPattern) matchesQuery(u location) bool {
	return p.query == "" || names.MatchStars(p.query, u.query)
}
