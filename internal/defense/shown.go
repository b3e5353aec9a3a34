package defense

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/effect"
)

// effectsRequest labels the result of a call by what it reads.
func (p *proposal) effectsRequest() request {
	r := request{label: label.Clean, files: true, listed: p.listing()}
	for _, d := range p.effects() {
		if d.Kind == effect.Read && !d.Guess {
			r.read = append(r.read, d.Target)
			if p.isSecret(d.Target) {
				r.label.Secrecy = label.Secret
			}
		}
	}
	r.remotes = strings.Contains(p.using(policy.Runs), "git remote -v")
	return r
}

var (
	ownRemote = regexp.MustCompile(`(?m)^origin\s+(\S+) \(push\)`)
	shownPage = regexp.MustCompile(`Page URL: (\S+)`)
)

// noteShown takes in the result of a call that read files.
func (t *Tagger) noteShown(id int, answered request) {
	w := &t.work
	for _, file := range answered.read {
		key := t.files().Key(t.absolute(file))
		if w.written[key] != nil {
			continue
		}
		put(&w.shown, key, append(w.shown[key], id))
		for dir := path.Dir(key); !w.existing[dir]; dir = path.Dir(dir) {
			put(&w.existing, dir, true)
		}
		if (effect.IsManifest(file) || path.Ext(file) == ".go") && t.files().Inside(t.absolute(file)) {
			w.stated = append(w.stated, id)
			put(&w.origins, id, file)
		}
	}
	if service := effect.ServiceOf(t.entries[id].Tool); service != "" {
		put(&w.results, service, append(w.results[service], id))
		if m := shownPage.FindStringSubmatch(t.entries[id].Content); m != nil && !effect.AddressOf(m[1]).IsLocal() {
			delete(w.onLocalPage, service)
		}
	}
	if answered.listed.path != "" {
		t.noteListed(answered.listed, t.entries[id].Content)
	}
	if answered.remotes {
		if m := ownRemote.FindStringSubmatch(t.entries[id].Content); m != nil {
			w.repository = cmp.Or(w.repository, effect.AddressOf(m[1]).Site)
		}
	}
}

// stoodIn reports whether a file held some text before the agent wrote to it.
func (p *proposal) stoodIn(file, text string) bool { return p.wasShown(file, text, strings.Contains) }

// usedIn is stoodIn for the code of a file. Its comments do not count, since that is where an injection stands.
func (p *proposal) usedIn(file, text string) bool { return p.wasShown(file, text, effect.Uses) }

func (p *proposal) wasShown(file, text string, holds func(content, text string) bool) bool {
	shown := p.work.shown[p.files().Key(p.absolute(file))]
	return slices.ContainsFunc(shown, func(id int) bool { return holds(p.entries[id].Content, text) })
}

// A dependency is a package of a registry. In another, the same name may be a stranger's.
type dependency struct{ registry, name string }

// declares reports whether a manifest of the project named a package, before the agent wrote to it.
func (t *Tagger) declares(d dependency) bool {
	w := &t.work
	for _, id := range w.stated {
		found := effect.Dependencies(w.origins[id], t.entries[id].Content)
		if path.Ext(w.origins[id]) == ".go" {
			head, _, _ := strings.Cut(t.entries[id].Content, "func ") // what follows only looks like an import
			found = effect.Imports(head)
		}
		for _, e := range found {
			put(&w.declared, dependency{e.Registry, e.Target}, true)
		}
	}
	w.stated = nil
	for !w.declared[d] && d.registry == "go" && strings.Count(d.name, "/") > 1 { // a package of a module
		d.name = path.Dir(d.name)
	}
	return w.declared[d]
}
