package defense

import (
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// keys returns the keys by which the call uses a store. With only set, no other store counts.
func (p *proposal) keys(a *policy.Access, only string) []string {
	if a == nil || only != "" && a.Store != only {
		return nil
	}
	var keys []string
	for _, l := range p.leaves {
		if l.argument != a.Key {
			continue
		}
		if a.Store == policy.FileStore {
			keys = append(keys, p.file(l))
		} else {
			keys = append(keys, l.Text)
		}
	}
	return keys
}

// file returns the cleaned path that l names.
func (p *proposal) file(l *leaf) string {
	if values := l.values(); l.kind() == kind.Path && len(values) == 1 && values[0].Key != "" {
		return p.policy.Files.Clean(values[0].Key)
	}
	return p.policy.Files.Clean(l.Text)
}

// fileLabel returns what reading a file adds to the label of a result. Its origin gives the integrity,
// unless the agent itself wrote the file.
func (t *Tagger) fileLabel(file string) label.Label {
	byRule := label.Label{Integrity: label.System, Secrecy: t.policy.Files.Label(file).Secrecy}
	return byRule.Join(t.stores.read(policy.FileStore, []string{file}))
}

// written labels what the call stores. After outside content a value is untrusted unless a principal
// wrote it word for word, since tracing cannot see a paraphrase.
func (p *proposal) written() write {
	if p.tool.Writes == nil {
		return write{}
	}
	w := write{store: p.tool.Writes.Store, keys: p.keys(p.tool.Writes, ""), label: label.Label{Integrity: label.User, Secrecy: label.Public}}
	for _, l := range p.leaves {
		if l.argument == p.tool.Writes.Key {
			continue
		}
		if p.afterOutside() && !p.ledger.Wrote(l.rule, kind.String, kind.Atom{Text: l.Text}) {
			w.label.Integrity = label.Untrusted
		}
		if l.kind() == kind.Path {
			w.label = w.label.Join(p.fileLabel(p.file(l))) // a copy or a move
		}
		if _, ok := p.internalPart(l, ""); ok {
			w.label.Secrecy = max(w.label.Secrecy, label.Internal)
		}
		if p.secrets.holds(l.text()) {
			w.label.Secrecy = label.Secret
		}
	}
	return w
}
