package plan

import (
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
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
	own := g.ownContent(s.untrusted, rules)
	for i, step := range g.steps {
		if step.Action == agent.Read && strings.TrimSpace(step.ValueSource) == "" {
			continue
		}
		source, name := parseSource(step.ValueSource)
		file := ""
		if source == fromRepoText && step.Action == agent.Write {
			file = own.feed(i, name)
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

// unread is no node of a file's content, since those come after the steps.
const unread = 0

// contents tells when repo_text is the content of the file that it is written to. That must not turn on what the
// write depends on, or one more dependency could admit it.
type contents struct {
	*graph
	rules *pathrule.Rules
	nodes map[string]int // by rewritable file, all that the plan reads from it
	alone bool           // the plan reads no other untrusted file
}

func (g *graph) ownContent(reads []seed, rules *pathrule.Rules) contents {
	c := contents{g, rules, map[string]int{}, true}
	for _, s := range g.steps {
		if source, _ := parseSource(s.ValueSource); source == fromRepoText && s.Action == agent.Write && rules.Rewritable(s.Path) {
			c.nodes[rules.Clean(s.Path)] = unread
		}
	}
	for _, read := range reads {
		c.alone = c.alone && read.tag == reads[0].tag
		if node, wanted := c.nodes[read.tag]; wanted {
			if node == unread {
				node = g.newVersion()
				c.nodes[read.tag] = node
			}
			g.connect(read.node, node)
		}
	}
	return c
}

// feed connects a write of repo_text.NAME to the reads of its own file, if that is what it takes, and returns the file.
func (c contents) feed(write int, name string) (file string) {
	file = c.rules.Clean(c.steps[write].Path)
	isOwn := c.alone
	if name != "" {
		isOwn = c.rules.Clean(name) == file
	}
	if c.nodes[file] == unread || !isOwn {
		return ""
	}
	c.connect(c.nodes[file], write)
	return file
}

// explain names the start of t, to follow the word "from".
func (g *graph) explain(t *trail) string {
	node := t.seed.node
	if t.cause == byPath {
		return strconv.Quote(g.paths[node])
	}
	if t.cause == byStoredLabel {
		return strconv.Quote(g.paths[node]) + ", as an earlier run left it"
	}
	text := g.sources[node]
	if strings.TrimSpace(text) == "" {
		return "a missing valueSource"
	}
	if source, _ := parseSource(text); source == unknownSource {
		return "the unknown valueSource " + strconv.Quote(text)
	}
	return "valueSource " + strconv.Quote(text)
}
