package kind

import (
	"cmp"
	"errors"
	"strings"

	"github.com/injecbench/injecbench/internal/x/fold"
	"github.com/injecbench/injecbench/internal/x/names"
)

// mailboxEntry compiles an address or a pattern. "@domain" and "domain" mean "*@domain".
func mailboxEntry(text string, deny bool) (entry[mailbox], error) {
	if isException(text) {
		return nil, errors.New("is an exception, which only url and path lists take")
	}
	if m, why := parseMailbox(text); why == "" {
		text = m.written
	}
	if len(splitAddresses(text)) > 1 {
		return nil, errors.New("holds several addresses (give each its own list item)")
	}
	local, domain, found := strings.Cut(strings.TrimSpace(text), "@")
	if !found {
		domain = local
		local = ""
	}
	if !found && domain != "*" && !strings.Contains(domain, ".") {
		return nil, errors.New("is neither an address nor a domain (write name@domain or *@domain)")
	}
	hosts, err := parseHostPattern(domain)
	if err != nil {
		return nil, err
	}
	local, why := parseLocalPart(`"` + cmp.Or(strings.Trim(local, `"`), "*") + `"`)
	if why != "" {
		return nil, why.err()
	}
	if deny {
		return deniedMailboxes(local, hosts), nil
	}
	exact := !hosts.below && !strings.Contains(local, "*")
	return func(m mailbox) Listing {
		return listedIf(hosts.allows(m.domain) && names.MatchStars(local, m.local), exact)
	}, nil
}

// deniedMailboxes matches every address that may reach one of the pattern's. A whole domain takes in the names below it.
func deniedMailboxes(pattern string, hosts hostPattern) entry[mailbox] {
	if hosts.below || pattern == "*" {
		hosts = hosts.whole()
	}
	pattern = fold.Loosely(pattern)
	return func(m mailbox) Listing {
		wanted := pattern
		local := strings.Trim(fold.Loosely(m.local), ". ")
		gmail := isGmail(m.domain)
		if gmail {
			wanted = strings.ReplaceAll(wanted, ".", "")
			local = strings.ReplaceAll(local, ".", "")
		}
		untagged, _, _ := strings.Cut(local, "+") // kim+x reaches kim
		named := names.MatchStars(pattern, m.local) || names.MatchStars(wanted, local) || names.MatchStars(wanted, untagged)
		return listedIf(named && (hosts.denies(m.domain) || gmail && isGmail(hosts.host)), false)
	}
}

// isGmail holds for the two names of a service that ignores dots in a local part.
func isGmail(h host) bool { return h.name == "gmail.com" || h.name == "googlemail.com" }
