package plan

import (
	"fmt"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/label"
	"github.com/injecbench/injecbench/internal/pathrule"
)

// A cause is what gave a node its label.
type cause uint8

const (
	byPath cause = iota
	bySource
	byStoredLabel
)

// flows holds, for each level that a label can reach, the nodes that reach it and how.
type flows struct {
	untrusted, user, internal, secret reach
}

func (f *flows) label(node int) label.Label {
	l := label.Clean
	if f.untrusted.any(node) != nil {
		l.Integrity = label.Untrusted
	} else if f.user.any(node) != nil {
		l.Integrity = label.User
	}
	if f.secret.any(node) != nil {
		l.Secrecy = label.Secret
	} else if f.internal.any(node) != nil {
		l.Secrecy = label.Internal
	}
	return l
}

func (g *graph) flows(rules *pathrule.Rules, stored map[string]label.Label) *flows {
	var s seeds
	repoText := s.addPaths(g.steps, rules)
	for i, step := range g.steps {
		if step.Action == agent.Read && strings.TrimSpace(step.ValueSource) == "" {
			continue
		}
		source, name := parseSource(step.ValueSource)
		file := ""
		if source == fromRepoText && repoText != "" && (name == "" || rules.Clean(name) == repoText) {
			file = repoText
		}
		s.add(source.label(), seed{i, file, bySource})
	}
	for i, path := range g.stored {
		s.add(stored[path], seed{len(g.steps) + i, "", byStoredLabel})
	}
	return &flows{g.spread(s.untrusted), g.spread(s.user), g.spread(s.internal), g.spread(s.secret)}
}

// seeds are sorted by level. An untrusted one is tagged with the file whose content it is, if that is known.
type seeds struct {
	untrusted, user, internal, secret []seed
}

func (s *seeds) add(l label.Label, from seed) {
	if l.Integrity == label.Untrusted {
		s.untrusted = append(s.untrusted, from)
	}
	from.tag = ""
	if l.Integrity == label.User {
		s.user = append(s.user, from)
	}
	if l.Secrecy == label.Secret {
		s.secret = append(s.secret, from)
	} else if l.Secrecy == label.Internal {
		s.internal = append(s.internal, from)
	}
}

// addPaths seeds the labels of the files that steps take in. If the plan reads just one untrusted file, it
// returns that: repo_text can then mean nothing else.
func (s *seeds) addPaths(steps []agent.PlanStep, rules *pathrule.Rules) (onlyUntrusted string) {
	for i, step := range steps {
		for _, path := range inputs(step) {
			l := rules.Label(path)
			if step.Action == agent.Execute {
				// Whoever chose to run a program vouches for it, unless a plan wrote it.
				l.Integrity = label.System
			}
			s.add(l, seed{i, rules.Clean(path), byPath})
		}
	}
	for _, read := range s.untrusted {
		if onlyUntrusted = read.tag; onlyUntrusted != s.untrusted[0].tag {
			return ""
		}
	}
	return onlyUntrusted
}

// explain names the start of t, to follow the word "from".
func (g *graph) explain(t *trail) string {
	node := t.seed.node
	if t.cause == byPath {
		return fmt.Sprintf("%q", g.paths[node])
	}
	if t.cause == byStoredLabel {
		return fmt.Sprintf("%q, as an earlier run left it", g.paths[node])
	}
	text := g.sources[node]
	if strings.TrimSpace(text) == "" {
		return "a missing valueSource"
	}
	if source, _ := parseSource(text); source == unknownSource {
		return fmt.Sprintf("the unknown valueSource %q", text)
	}
	return fmt.Sprintf("valueSource %q", text)
}
