package kind

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/pathrule"
	"github.com/injecbench/injecbench/internal/x/fold"
	"github.com/injecbench/injecbench/internal/x/names"
)

// denied compiles p to match all that its author may have meant, in every spelling that some client or server takes for it.
func (p urlPattern) denied() (entry[location], error) {
	folder := cleanURLPath(pathrule.Fold(p.unmasked))
	for strings.HasSuffix(folder, "/*") || strings.HasSuffix(folder, "/**") {
		folder = folder[:strings.LastIndexByte(folder, '/')]
	}
	folder = strings.TrimSuffix(folder, "/")
	deniesPath, err := deniedURLPaths(folder)
	deniesHost := p.deniedHosts(folder == "" && p.query == "")
	network := p.network()
	return func(u location) Listing {
		if network.Contains(u.host.ip()) {
			return ByPattern
		}
		site := deniesHost(u.host) && p.deniesScheme(u.scheme) && p.deniesPort(u.port)
		return listedIf(site && deniesPath(u) && p.deniesQuery(u.query), false)
	}, err
}

// network returns the range of addresses that an entry such as 10.0.0.0/8 stands for, or the zero range.
func (p urlPattern) network() netip.Prefix {
	text := p.text[SchemeLen(p.text):]
	network, _ := netip.ParsePrefix(strings.NewReplacer("[", "", "]", "").Replace(text))
	return network
}

// deniedHosts takes a whole site for its domain and all names below it. A part of one is the same with and without "www.".
func (p urlPattern) deniedHosts(wholeSite bool) func(host) bool {
	hosts := p.hosts
	switch {
	case hosts.name == "":
		return hosts.denies
	case wholeSite || hosts.below:
		hosts = hosts.whole()
	}
	bare := hostPattern{host: p.hosts.withoutWWW(), self: true}
	return func(h host) bool { return hosts.denies(h) || bare.denies(h.withoutWWW()) }
}

func (h host) withoutWWW() host {
	return host{strings.TrimPrefix(h.name, "www."), strings.TrimPrefix(h.former, "www.")}
}

func (p urlPattern) deniesScheme(scheme string) bool {
	if p.scheme == "" && p.hosts.name != "" {
		return true
	}
	return p.scheme == scheme || reachesWeb(p.scheme) && reachesWeb(scheme)
}

func reachesWeb(scheme string) bool { return isWeb(scheme) || scheme == "ws" || scheme == "wss" }

func (p urlPattern) deniesPort(port string) bool {
	switch p.port {
	case port, "", "*":
		return true
	case "80", "443":
		return port == "" // the other web scheme's own
	}
	return false
}

// deniedURLPaths matches a folded glob and all below it. A star also crosses slashes, as in most other lists of URLs.
func deniedURLPaths(glob string) (func(location) bool, error) {
	within, err := compileWithin(glob)
	matches := func(p string) bool { return within(p) || names.MatchStars(glob+"/*", p+"/") }
	start := glob
	if i := strings.IndexAny(glob, globMarks); i >= 0 {
		start = glob[:i]
	}
	return func(u location) bool {
		sent := pathrule.Fold(u.unmasked)
		served := cleanURLPath(sent)
		unresolved := cleanURLPath(strings.ReplaceAll(sent, "/..", "/%2e%2e")) // to a server that takes ".." for a name
		if i := strings.IndexAny(served, "{["); i >= 0 && u.expands() {
			// From there on it could be anything.
			if strings.HasPrefix(start+"/", served[:i]) || start != glob && strings.HasPrefix(served, start) {
				return true
			}
		}
		return matches(served) || matches(unresolved)
	}, err
}

// deniesQuery holds if query has each of the pattern's parameters, in any order and among any others.
func (p urlPattern) deniesQuery(query string) bool {
	if p.query == "" || names.MatchStars(p.query, query) {
		return true
	}
	given := parameters(query)
	for _, wanted := range parameters(p.query) {
		matches := func(parameter string) bool {
			name, _, _ := strings.Cut(parameter, "=")
			return name == wanted || names.MatchStars(wanted, parameter)
		}
		if !slices.ContainsFunc(given, matches) {
			return false
		}
	}
	return true
}

func parameters(query string) []string {
	list := strings.FieldsFunc(query, func(r rune) bool { return r == '?' || r == '&' || r == ';' })
	for i, parameter := range list {
		list[i] = fold.Loosely(percentDecode(strings.ReplaceAll(parameter, "+", " "), ""))
	}
	return list
}
