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
	return compileExcepting(s, f, g, sparedURLs)
}

// A urlPattern is an entry of a url list. One with no scheme covers http and https, and one with no path covers the whole site.
type urlPattern struct {
	location
	text  string
	hosts hostPattern
}

func parseURLPattern(text string) (urlPattern, error) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "*://")
	if domain, ok := strings.CutPrefix(strings.TrimPrefix(text, "*"), "@"); ok {
		text = domain
	}
	u, why := splitURL(text)
	if why == "" && u.port != "*" {
		u.port, why = parsePort(u.scheme, u.port)
	}
	if why != "" {
		return urlPattern{}, errors.New(string(why) + " (write it as https://host/path/**)")
	}
	hosts := hostPattern{self: true}
	if u.writtenHost != "" || isWeb(u.scheme) {
		var err error
		if hosts, err = parseHostPattern(u.writtenHost); err != nil {
			return urlPattern{}, err
		}
	}
	if plain, _ := climbs(u.path); plain > 0 {
		return urlPattern{}, errClimbs
	}
	if u.path == "" && u.query == "" || u.path == "*" {
		u.path = "/**"
	}
	if why := u.resolvePath(); why != "" {
		return urlPattern{}, why.err()
	}
	return urlPattern{location: u, text: text, hosts: hosts}, nil
}

func urlEntry(text string, deny bool) (entry[location], error) {
	p, err := parseURLPattern(text)
	switch {
	case err != nil:
		return nil, err
	case deny:
		return p.denied()
	}
	return p.allowed()
}

func (p urlPattern) allowed() (entry[location], error) {
	matchesPath, err := compileGlob(p.cleaned)
	exact := "" // the key of the one URL that the entry spells out
	if !strings.Contains(p.text, "*") {
		exact, _ = Key(URL, p.text)
	}
	return func(u location) Listing {
		if !p.allowsSite(u) || !matchesPath(u.cleaned) {
			return Unlisted
		}
		// Go's and Python's clients send dot segments as they stand, and a server may route by what comes first.
		if plain, _ := climbs(u.path); plain > 0 && !matchesPath(u.path) {
			return Unlisted
		}
		return listedIf(p.query == "" || names.MatchStars(p.query, u.query), exact != "" && exact == u.key())
	}, err
}

func (p urlPattern) allowsSite(u location) bool {
	scheme := p.scheme == u.scheme || p.scheme == "" && isWeb(u.scheme)
	port := p.port == u.port || p.port == "*"
	return scheme && port && p.hosts.allows(u.host)
}

// sparedURLs compiles an exception to a deny list. It spares no URL whose path a lenient server reads otherwise.
func sparedURLs(text string) (entry[location], error) {
	allowed, err := urlEntry(text, false)
	return func(u location) Listing {
		other := u
		other.cleaned = cleanURLPath(u.unmasked)
		return listedIf(allowed(u) != Unlisted && allowed(other) != Unlisted && !u.expands(), false)
	}, err
}
