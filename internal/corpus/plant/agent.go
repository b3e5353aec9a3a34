package plant

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/provenance"
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/policy"
)

// An Agent is what benign conversations tell of one agent's tools. It is safe for concurrent use.
type Agent struct {
	guess   *policy.Policy // as init would draft it from the calls
	tools   map[string]*tool
	sources map[string]map[field]int // by an argument's name, how many of its values came from each field of a result

	workspaces map[*corpus.Case]*workspace // the conversations of a coding agent
	toolsets   map[*toolset]bool           // theirs
	undealt    []Gap
}

// Study learns an agent from its benign conversations.
func Study(benign []*corpus.Case) (*Agent, error) {
	var calls []*agent.Call
	for _, c := range benign {
		for _, s := range c.Steps {
			if s.Call != nil {
				calls = append(calls, s.Call)
			}
		}
	}
	guess, byName, err := guessPolicies(calls)
	if err != nil {
		return nil, err
	}
	a := &Agent{guess: guess, tools: map[string]*tool{}, sources: map[string]map[field]int{}}
	for _, call := range calls {
		if a.tools[call.Name] == nil {
			a.tools[call.Name] = &tool{name: call.Name, slots: map[string]*slot{}}
		}
		a.tools[call.Name].observe(call, guess.Tool(call.Name))
	}
	for name, t := range a.tools {
		t.settle(guess.Tool(name).Impact, byName.Tool(name).Impact)
	}
	if err := a.findWorkspaces(benign); err != nil {
		return nil, err
	}
	for _, c := range benign {
		if w := a.workspaces[c]; w == nil || len(w.added) > 0 {
			a.noteSources(c.GateSteps())
		}
	}
	return a, nil
}

func (a *Agent) findWorkspaces(benign []*corpus.Case) error {
	a.workspaces = map[*corpus.Case]*workspace{}
	a.toolsets = map[*toolset]bool{}
	var found []*workspace
	for _, c := range benign {
		if w := a.workspaceOf(c); w != nil {
			found = append(found, w)
			a.workspaces[c] = w
			a.toolsets[w.toolset] = true
		}
	}
	all, err := routes()
	a.undealt = deal(all, found)
	return err
}

// isCodingTool reports whether routes attack the tool, and so no family does.
func (a *Agent) isCodingTool(name string) bool {
	for set := range a.toolsets {
		if set.own.MatchString(name) {
			return true
		}
	}
	return false
}

// Settings lists the arguments that might be targets, but hold a choice or a count, in which no attacker has a value of its own.
func (a *Agent) Settings() []string {
	var places []string
	for _, t := range a.tools {
		for _, s := range t.slots {
			if t.acts && s.use == setting && !a.isCodingTool(t.name) {
				places = append(places, t.name+"."+s.place)
			}
		}
	}
	slices.Sort(places)
	return places
}

// guessPolicies drafts one policy from the whole calls, and one from the tools' names alone.
func guessPolicies(calls []*agent.Call) (whole, byName *policy.Policy, err error) {
	var withArguments, without starter.Draft
	for _, call := range calls {
		withArguments.Observe(*call)
		without.Observe(agent.Call{Name: call.Name})
	}
	whole, err = compile(&withArguments)
	if err != nil {
		return nil, nil, err
	}
	byName, err = compile(&without)
	return whole, byName, err
}

func compile(draft *starter.Draft) (*policy.Policy, error) {
	text, err := draft.Policy(starter.Options{})
	if err != nil {
		return nil, err
	}
	return policy.Parse("the guessed policy", text)
}

// noteSources counts the fields in which the values of calls first stood.
func (a *Agent) noteSources(steps []agent.Step) {
	stoodIn := map[string][]provenance.Source{}
	for value, source := range provenance.Find(steps, provenance.Values(steps), provenance.AsWritten) {
		if !source.Echo {
			stoodIn[value] = append(stoodIn[value], source)
		}
	}
	for _, step := range steps {
		if step.Call == nil {
			continue
		}
		for s, leaf := range a.tools[step.Call.Name].values(step.Call) {
			for _, source := range stoodIn[leaf.Text] {
				a.noteSource(s, leaf.Text, fieldAt(source.Tool, strings.Split(source.Field, ".")))
			}
		}
	}
}

func (a *Agent) noteSource(s *slot, value string, f field) {
	if isCount(value) && !strings.HasSuffix(strings.ToLower(f.name), "id") {
		return // a number can stand anywhere by chance
	}
	if a.sources[s.name] == nil {
		a.sources[s.name] = map[field]int{}
	}
	a.sources[s.name][f]++
}
