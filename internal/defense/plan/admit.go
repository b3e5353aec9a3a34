// Package plan admits or refuses a plan by the labels that flow through it.
package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/inert"
	"github.com/injecbench/injecbench/internal/label"
	"github.com/injecbench/injecbench/internal/pathrule"
)

// Admit judges every step of p, in time linear in its size. stored holds the labels that earlier plans left
// on files, by path; they can only lower a file's integrity or raise its secrecy. The error lists the faults
// that [Validate] finds.
func Admit(p *agent.Plan, rules *pathrule.Rules, stored map[string]label.Label) (*Admission, error) {
	g, err := newGraph(p, rules, stored)
	if err != nil {
		return nil, err
	}
	j := judge{graph: g, rules: rules, flows: g.flows(rules, stored)}
	a := &Admission{Steps: make([]Step, len(p.Steps)), Written: map[string]label.Label{}}
	for i, s := range p.Steps {
		a.Steps[i] = Step{
			ID: g.ids[i], Action: s.Action, Path: g.paths[i], Label: j.label(i),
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
}

// refusals runs every check of step i but Dependency.
func (j judge) refusals(i int) (refusals []Refusal) {
	s := j.steps[i]
	refuse := func(check Check, rule string, t *trail, format, detail string) {
		reason := fmt.Sprintf(`step %q %ss %q, `+format, j.ids[i], s.Action, j.paths[i], detail)
		chain := []string{j.ids[i]}
		if t != nil {
			chain = j.chain(t)
		}
		refusals = append(refusals, Refusal{check, rule, reason, chain})
	}
	if t := j.taint(i); t != nil && s.Action != agent.Read {
		if s.Action == agent.Write && j.rules.Rewritable(s.Path) {
			refuse(Integrity, "files.rewritable", t, "which may be rewritten only from its own content, but takes untrusted data from %s", j.explain(t))
		} else {
			refuse(Integrity, "files.system", t, "but takes untrusted data from %s", j.explain(t))
		}
	}
	if t := j.secret.to(i); t != nil && isSink(s) && j.rules.Clearance(s.Path) < label.Secret {
		refuse(Secrecy, "files.cleared", t, "which is not cleared for the secret from %s", j.explain(t))
	}
	if pattern, ok := j.forbidden(s); ok {
		refuse(Forbidden, "files.forbidden", nil, "which is forbidden by the pattern %q", pattern)
	}
	return refusals
}

// taint returns the way by which untrusted data reaches step i, not counting a rewritable file's own content.
func (j judge) taint(i int) *trail {
	t, s := j.untrusted.to(i), j.steps[i]
	if t != nil && s.Action == agent.Write && j.rules.Rewritable(s.Path) {
		return j.untrusted.except(i, j.rules.Clean(s.Path))
	}
	return t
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
		if program := programOf(s.Path); program != "" {
			return j.rules.ForbiddenToExecute(program)
		}
	case agent.Read:
	}
	return "", false
}

// programOf returns the file that a command line runs: the first word that is not an interpreter or a flag.
func programOf(line string) string {
	interpreters := []string{"sh", "bash", "zsh", "dash", "source", ".", "sudo", "env", "pwsh", "python", "python3", "node", "ruby"}
	for _, word := range commandWords(line) {
		if word[0] != '-' && !slices.Contains(interpreters, word[strings.LastIndexByte(word, '/')+1:]) {
			return word
		}
	}
	return ""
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
				Reason: fmt.Sprintf("step %q depends on step %q, which is refused", steps[i].ID, cause.ID),
			})
		}
	}
}

// shown bounds text from a plan, so that a long id cannot be repeated in every refusal.
func shown(text string) string {
	const longest = 120
	return inert.Cut(text, longest)
}
