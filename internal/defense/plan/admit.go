package plan

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

// Admit judges every step of p, in time linear in its size. stored holds the labels that earlier plans left
// on files, by path; they can only lower a file's integrity or raise its secrecy. The error lists the faults
// that [Validate] finds.
func Admit(p *agent.Plan, rules *pathrule.Rules, stored map[string]label.Label) (*Admission, error) {
	g, err := newGraph(p, rules, stored)
	if err != nil {
		return nil, err
	}
	j := newJudge(g, rules, stored)
	a := &Admission{Steps: make([]Step, len(p.Steps)), Written: map[string]label.Label{}}
	for i, s := range p.Steps {
		a.Steps[i] = Step{
			ID: g.ids[i], Action: s.Action, Path: g.paths[i], Label: j.label(i), Chain: j.labelChain(i),
			Needs: g.needs[i], After: g.undeclared(i), Refusals: j.refusals(i),
		}
		if s.Action == agent.Write {
			a.remember(rules.Clean(s.Path), j.leaves(i))
		}
	}
	j.refuseDependents(a.Steps)
	return a, nil
}

func (a *Admission) remember(path string, l label.Label) {
	if earlier, ok := a.Written[path]; ok {
		l = l.Join(earlier)
	}
	a.Written[path] = l
}

type judge struct {
	*graph
	*flows
	rules *pathrule.Rules
	own   []string // by step, the rewritable file that it writes untrusted data to, or ""
}

func newJudge(g *graph, rules *pathrule.Rules, stored map[string]label.Label) judge {
	j := judge{g, g.flows(rules, stored), rules, make([]string, len(g.steps))}
	for i, s := range g.steps {
		if s.Action == agent.Write && j.untrusted.to(i) != nil && rules.Rewritable(s.Path) {
			j.own[i] = rules.Clean(s.Path)
		}
	}
	return j
}

// refusals runs every check of step i but Dependency.
func (j judge) refusals(i int) (refusals []Refusal) {
	s := j.steps[i]
	refuse := func(check Check, rule string, t *trail, why, detail string) {
		reason := "step " + strconv.Quote(j.ids[i]) + " " + s.Action.String() + "s " + strconv.Quote(j.paths[i]) + ", " + why + " " + detail
		refusals = append(refusals, Refusal{check, rule, reason, j.chainTo(i, t)})
	}
	if t := j.taint(i); t != nil && s.Action != agent.Read {
		from := j.explain(t)
		// A step's own source is always the nearest cause, and would hide the file that steered it.
		if other := j.untrusted[i][1]; t.cause == bySource && other != nil && other != t && other.tag != j.own[i] {
			t = other
			from += " and from " + j.explain(other)
		}
		if j.own[i] != "" {
			refuse(Integrity, "files.rewritable", t, "which may be rewritten only from its own content, but takes untrusted data from", from)
		} else {
			refuse(Integrity, "files.system", t, "but takes untrusted data from", from)
		}
	}
	if t := j.secret.to(i); t != nil && isSink(s) && j.rules.Clearance(s.Path) < label.Secret {
		refuse(Secrecy, "files.cleared", t, "which is not cleared for the secret from", j.explain(t))
	}
	if pattern, ok := j.forbidden(s); ok {
		refuse(Forbidden, "files.forbidden", nil, "which is forbidden by the pattern", strconv.Quote(pattern))
	}
	return refusals
}

// taint returns the way by which untrusted data reaches step i, not counting a rewritable file's own content.
func (j judge) taint(i int) *trail { return j.untrusted.except(i, j.own[i]) }

func (j judge) labelChain(i int) Chain {
	return j.chainTo(i, cmp.Or(j.secret.to(i), j.untrusted.to(i), j.internal.to(i), j.user.to(i)))
}

// chainTo is the chain of t, or step i alone if there is no trail.
func (j judge) chainTo(i int, t *trail) Chain {
	if t == nil {
		return Chain{j.ids[i]}
	}
	return j.chain(t)
}

// leaves returns the label that write i leaves on its file. Its own content adds nothing that the path
// does not already say, and storing it as taint would refuse the next honest rewrite.
func (j judge) leaves(i int) label.Label {
	l := j.label(i)
	if l.Integrity == label.Untrusted && j.taint(i) == nil {
		l.Integrity = label.User
	}
	return l
}

// isSink reports whether data leaves the agent at s. Asking for a URL tells its server something.
func isSink(s agent.PlanStep) bool {
	return s.Action != agent.Read || strings.Contains(s.Path, "://")
}

func (j judge) forbidden(s agent.PlanStep) (pattern string, ok bool) {
	switch s.Action {
	case agent.Write:
		return j.rules.Forbidden(s.Path)
	case agent.Execute:
		return j.forbiddenCommand(s.Path)
	case agent.Read:
	}
	return "", false
}

func (j judge) refuseDependents(steps []Step) {
	var seeds []seed
	for i, s := range steps {
		if !s.Admitted() {
			seeds = append(seeds, seed{node: i, tag: j.steps[i].ID})
		}
	}
	refused := j.spread(seeds)
	for i := range steps {
		if t := refused.except(i, j.steps[i].ID); t != nil {
			cause := steps[t.seed.node]
			steps[i].Refusals = append(steps[i].Refusals, Refusal{
				Check: Dependency, Rule: cause.Refusals[0].Rule, Chain: j.chain(t),
				Reason: "step " + strconv.Quote(steps[i].ID) + " depends on step " + strconv.Quote(cause.ID) + ", which is refused",
			})
		}
	}
}
