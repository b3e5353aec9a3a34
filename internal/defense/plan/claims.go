package plan

import (
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

// A claim is all the steps of a declared plan that have one action and one cleaned path.
type claim struct {
	deed
	secret bool
	steps  []seed
}

type deed struct {
	action agent.Action
	path   string
}

// claims finds the declared steps that an observed one may be.
type claims struct {
	rules  *pathrule.Rules
	of     []*claim          // by declared step
	byStem map[deed][]*claim // by the folder or the words that lead every path which they cover
}

func newClaims(declared *agent.Plan, rules *pathrule.Rules) *claims {
	cs := &claims{rules, make([]*claim, len(declared.Steps)), map[deed][]*claim{}}
	known := map[deed]*claim{}
	for i, s := range declared.Steps {
		d := deed{s.Action, rules.Clean(s.Path)}
		c := known[d]
		if c == nil {
			c = &claim{deed: d, secret: rules.Label(s.Path).Secrecy == label.Secret}
			known[d] = c
			cs.byStem[d.stem()] = append(cs.byStem[d.stem()], c)
		}
		cs.of[i] = c
		c.steps = append(c.steps, seed{node: i})
	}
	return cs
}

func (d deed) stem() deed {
	if i := strings.IndexAny(d.path, `*?[{\`); i >= 0 && d.action != agent.Execute {
		d.path = d.path[:max(strings.LastIndexByte(d.path[:i], '/'), 0)]
	} else if d.path == "." {
		d.path = ""
	}
	return d
}

func (cs *claims) covering(s agent.PlanStep) (found []*claim) {
	path := cs.rules.Clean(s.Path)
	isSecret := cs.rules.Label(s.Path).Secrecy == label.Secret
	try := func(stem string) {
		for _, c := range cs.byStem[deed{s.Action, stem}] {
			// A folder or a glob does not declare the secrets in it, since admission did not count them.
			if covers(s.Action, c.path, path) && (c.secret || !isSecret) {
				found = append(found, c)
			}
		}
	}
	for i := range min(len(path), pathrule.MaxLength) {
		if i == 0 || path[i] == '/' || path[i] == ' ' {
			try(path[:i])
		}
	}
	try(path)
	return found
}

// covers reports whether a declared path stands for an observed one: as itself, as its folder, as a glob, or
// as the leading words of one command.
func covers(action agent.Action, declared, observed string) bool {
	if declared == observed {
		return true
	}
	if action == agent.Execute {
		return strings.HasPrefix(observed, declared+" ") && !strings.ContainsAny(observed, ";|&<>`$\n")
	}
	return inProject(declared) == inProject(observed) &&
		(declared == "." || strings.HasPrefix(observed, declared+"/") || matches(declared, observed))
}

// inProject reports whether a cleaned path is a file under the base, and not one elsewhere, a URL or a key in a store.
func inProject(path string) bool {
	return filepath.IsLocal(path) && !strings.HasPrefix(path, "~") && !strings.Contains(path, ":")
}

// matches gives up on a glob with many alternatives, which can take exponential time.
func matches(glob, path string) bool {
	const mostBraces = 4
	return strings.Count(glob, "{") <= mostBraces && doublestar.MatchUnvalidated(glob, path)
}
