package plan

import (
	"fmt"
	"slices"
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
	if f.untrusted.to(node) != nil {
		l.Integrity = label.Untrusted
	} else if f.user.to(node) != nil {
		l.Integrity = label.User
	}
	if f.secret.to(node) != nil {
		l.Secrecy = label.Secret
	} else if f.internal.to(node) != nil {
		l.Secrecy = label.Internal
	}
	return l
}

func (g *graph) flows(rules *pathrule.Rules, stored map[string]label.Label) *flows {
	var s seeds
	s.addPaths(g.steps, rules)
	own, content := g.ownContent(s.untrusted, rules)
	for i, step := range g.steps {
		if step.Action == agent.Read && strings.TrimSpace(step.ValueSource) == "" {
			continue
		}
		source, name := parseSource(step.ValueSource)
		file := ""
		if source == fromRepoText && own != "" && step.Action == agent.Write && (name == "" || rules.Clean(name) == own) {
			file = own
			g.connect(content, i)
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
	}
	if l.Secrecy == label.Internal {
		s.internal = append(s.internal, from)
	}
}

// addPaths seeds the labels of the files that steps take in.
func (s *seeds) addPaths(steps []agent.PlanStep, rules *pathrule.Rules) {
	for i, step := range steps {
		for _, path := range Inputs(step) {
			l := rules.Label(path)
			if step.Action == agent.Execute {
				// Whoever chose to run a program vouches for it, unless a plan wrote it.
				l.Integrity = label.System
			}
			s.add(l, seed{i, rules.Clean(path), byPath})
		}
	}
}

// ownContent returns the file of a plan whose untrusted reads are all of one rewritable file, and a node
// for what was read from it. In such a plan repo_text can mean nothing else.
func (g *graph) ownContent(reads []seed, rules *pathrule.Rules) (file string, node int) {
	if len(reads) == 0 || !rules.Rewritable(g.steps[reads[0].node].Path) ||
		slices.ContainsFunc(reads, func(read seed) bool { return read.tag != reads[0].tag }) {
		return "", 0
	}
	node = g.newVersion()
	for _, read := range reads {
		g.connect(read.node, node)
	}
	return reads[0].tag, node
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
