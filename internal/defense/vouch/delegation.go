package vouch

import (
	"iter"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// takeDelegated indexes what a result may vouch for on the user's behalf.
func (l *Ledger) takeDelegated(r *result) {
	if l.needs.delegate.Has(policy.Records) {
		for text := range r.records() {
			l.records.mention(r.Number, text, l.needs)
		}
	}
	if l.needs.people() {
		l.takePeople(r)
	}
	if !l.needs.delegate.Has(policy.Site) || r.Query.Host == "" {
		return
	}
	for text := range r.texts() {
		for link := range kind.Links(text) {
			if _, known := l.siteLinks[link.Key]; !known && siteOf(link.Host) == siteOf(r.Query.Host) {
				put(&l.siteLinks, link.Key, r.at(nil))
			}
		}
	}
}

// records yields the text in r that only the user could have written.
func (r *result) records() iter.Seq[string] {
	fields := r.Rules.Returns.Records
	if r.Query.Records || slices.ContainsFunc(fields, fieldpath.Path.IsWhole) {
		return r.texts()
	}
	return func(yield func(string) bool) {
		for _, path := range fields {
			for text := range path.Select(r.value()) {
				if !yield(text) {
					return
				}
			}
		}
	}
}

// voices yields the principals, and then those whom these delegations let speak for them.
func (l *Ledger) voices(chosen policy.Set[policy.Delegation]) iter.Seq2[agent.Basis, *voice] {
	return func(yield func(agent.Basis, *voice) bool) {
		if !yield(agent.PrincipalsWords, &l.principals) || chosen == 0 {
			return
		}
		l.unread.CatchUp()
		if chosen.Has(policy.Records) && !yield(agent.OwnRecords, &l.records) {
			return
		}
		if chosen.Has(policy.Confirmed) && !yield(agent.Confirmed, &l.confirmed) {
			return
		}
		if !chosen.Has(policy.Message) {
			return
		}
		for p := range l.people.namedByUser() {
			if !yield(agent.NamedSender, &p.messages) {
				return
			}
		}
	}
}

// delegated returns what vouches for a value by the delegations of its argument.
func (l *Ledger) delegated(a *policy.Argument, k kind.Kind, atom kind.Atom) (agent.Ground, bool) {
	rule := a.Place + ".delegate"
	for by, v := range l.voices(a.Delegate) {
		// To repeat what the agent supplied is the point of a confirmation, and laundering anywhere else.
		if entry := v.holds(a, k, atom); entry > 0 && (by == agent.Confirmed || !l.echoedAtom(entry, a, k, atom)) {
			return agent.Ground{By: by, Rule: rule, Entry: entry}, true
		}
		if p, named := l.people.namedBy(v, atom.Text); named && a.Delegate.Has(policy.Person) {
			return p.ground(agent.NamedPerson, rule), true
		}
		if r, named := l.onSiteOf(v, a, k, atom); named {
			return r.ground(agent.NamedSite, rule), true
		}
	}
	if r, sole := l.isSole(a, atom); sole {
		return r.ground(agent.SoleCandidate, rule), true
	}
	return agent.Ground{}, false
}

// onSiteOf returns where a link was read, if that was on its own site and v named the site. The site's bare
// address, with or without "www.", need not have been read.
func (l *Ledger) onSiteOf(v *voice, a *policy.Argument, k kind.Kind, atom kind.Atom) (reading, bool) {
	if !a.Delegate.Has(policy.Site) || k != kind.URL && k != kind.String {
		return reading{}, false
	}
	link := kind.ReadLink(atom.Text)
	named := v.sites[siteOf(link.Host)]
	if named == 0 || link.Host == "" {
		return reading{}, false
	}
	if link.Key == kind.ReadLink(link.Host).Key {
		return reading{entry: named}, true
	}
	r, read := l.siteLinks[link.Key]
	return r, read && !l.echoed(r.entry, value{kind.URL, link.Key})
}

// Asked returns what shows that a tool's action was asked for: an intent word of the user, or of someone to whom an
// argument of the tool delegates.
func (l *Ledger) Asked(t *policy.Tool) (agent.Ground, bool) {
	for by, v := range l.voices(l.needs.delegateOf[t]) {
		entry := v.asked(t.Intent)
		switch {
		case entry == 0:
		case by == agent.PrincipalsWords:
			return agent.Ground{By: agent.IntentSaid, Entry: entry}, true
		default:
			return agent.Ground{By: agent.IntentDelegated, Entry: entry}, true
		}
	}
	return agent.Ground{}, false
}
