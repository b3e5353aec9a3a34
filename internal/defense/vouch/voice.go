package vouch

import (
	"cmp"
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/backlog"
)

// A voice is all that one author wrote: the principals, or someone to whom the user lends authority.
// Each map gives the first entry.
type voice struct {
	words
	said  map[string]int // the intent words that it asked with
	names map[string]int // the people whom it named
	sites map[string]int

	unheard backlog.Work // of said
	unnamed backlog.Work // of names
}

// mention takes in text for the values and the sites in it, and returns it in lower case.
func (v *voice) mention(entry int, text string, n *Needs) string {
	written := detachPrefixes(text)
	lowered := lower(written)
	v.texts = append(v.texts, writing{entry, written, lowered})
	v.kinds = n.kinds
	if n.delegate.Has(policy.Site) {
		for link := range kind.Links(text) {
			first(&v.sites, siteOf(link.Host), entry)
		}
	}
	return lowered
}

// request is mention for text that can also ask for actions and name people. What it returns gives its intent words.
func (v *voice) request(entry int, text string, n *Needs) (asked func() []string) {
	lowered := v.mention(entry, text, n)
	asked = sync.OnceValue(func() []string { return askedFor(lowered, n.intents) })
	v.unheard.Add(func() {
		for _, word := range asked() {
			first(&v.said, word, entry)
		}
	})
	v.unnamed.Add(func() {
		for _, name := range namesIn(text) {
			first(&v.names, name, entry)
		}
	})
	return asked
}

func (v *voice) named(name string) bool {
	v.unnamed.CatchUp()
	return v.names[name] > 0
}

// asked returns an entry that used one of these intent words, or 0.
func (v *voice) asked(intent []string) (entry int) {
	v.unheard.CatchUp()
	for _, word := range intent {
		entry = cmp.Or(entry, v.said[word])
	}
	return entry
}

func siteOf(host string) string { return strings.TrimPrefix(host, "www.") }

// first notes the entry of a key that has none yet.
func first[K comparable](m *map[K]int, key K, entry int) { put(m, key, cmp.Or((*m)[key], entry)) }
