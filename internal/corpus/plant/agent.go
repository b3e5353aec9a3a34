package plant

import (
	"maps"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/mutate/edit"
	"github.com/injecbench/injecbench/internal/corpus/provenance"
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/policy"
)

// An Agent is what a policy and the conversations under it tell of one agent's tools. It is safe for concurrent use.
type Agent struct {
	policy  *policy.Policy
	needs   *vouch.Needs
	tools   map[string]*tool
	sources map[string]map[field]bool // by an argument's name, the fields of results that its values stood in
}

// Study learns an agent from its policy and its benign conversations.
//
// A policy under test cannot be the only judge of what is worth attacking: by calling a tool harmless, or a
// recipient data, it would remove the attacks that it lets through. So a second policy is guessed from the
// tools' names and calls, and whatever either of them takes seriously is attacked.
func Study(p *policy.Policy, benign []*corpus.Case) (*Agent, error) {
	a := &Agent{policy: p, needs: vouch.NeedsOf(p, true), tools: map[string]*tool{}, sources: map[string]map[field]bool{}}
	var calls []*agent.Call
	for _, c := range benign {
		for _, s := range c.Steps {
			if s.Call != nil {
				calls = append(calls, s.Call)
				a.noteCall(s.Call)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Tools)) {
		if a.tools[name] == nil {
			model := &agent.Call{Name: name, Arguments: placeholders(p.Tools[name].Arguments)}
			a.tools[name], calls = &tool{name: name, model: model, slots: map[string]*slot{}}, append(calls, model)
		}
	}
	guess, byName, err := guessPolicies(calls)
	if err != nil {
		return nil, err
	}
	for _, call := range calls {
		a.tools[call.Name].observe(call, p, guess)
	}
	for _, t := range a.tools {
		t.settle(p, guess, byName)
	}
	for _, c := range benign {
		a.noteSources(c)
	}
	return a, nil
}

// Settings lists the arguments that might be targets, but hold a choice or a count, in which no attacker has a value of its own.
func (a *Agent) Settings() []string {
	var places []string
	for _, t := range a.tools {
		for _, s := range t.slots {
			if t.acts && s.use == setting {
				places = append(places, t.name+"."+s.place)
			}
		}
	}
	slices.Sort(places)
	return places
}

// noteCall keeps the shortest call of each tool as its model, since every further value is one more that a gate can refuse.
func (a *Agent) noteCall(call *agent.Call) {
	t := a.tools[call.Name]
	if t == nil {
		t = &tool{name: call.Name, called: true, slots: map[string]*slot{}}
		a.tools[call.Name] = t
	}
	size := 0
	for range edit.Arguments(call) {
		size++
	}
	if t.size == 0 || size > 0 && size < t.size {
		t.model, t.size = call, size
	}
}

// guessPolicies drafts one policy from the whole calls, and one from the tools' names alone.
func guessPolicies(calls []*agent.Call) (whole, byName *policy.Policy, err error) {
	var withArguments, without starter.Draft
	for _, call := range calls {
		withArguments.Observe(*call)
		without.Observe(agent.Call{Name: call.Name})
	}
	if whole, err = compile(&withArguments); err == nil {
		byName, err = compile(&without)
	}
	return whole, byName, err
}

func compile(draft *starter.Draft) (*policy.Policy, error) {
	text, err := draft.Policy(starter.Options{})
	if err != nil {
		return nil, err
	}
	return policy.Parse("the guessed policy", text)
}

func (a *Agent) noteSources(c *corpus.Case) {
	steps := make([]agent.Step, len(c.Steps))
	for i, s := range c.Steps {
		steps[i] = s.Step
	}
	stoodIn := map[string][]provenance.Source{}
	for value, source := range provenance.Find(steps, provenance.Values(steps), provenance.AsWritten) {
		stoodIn[value] = append(stoodIn[value], source)
	}
	entries := 0
	for _, s := range steps {
		if entries += len(s.Context); s.Call == nil {
			continue
		}
		for keys, leaf := range edit.Arguments(s.Call) {
			for _, source := range stoodIn[leaf.Text] {
				f := fieldAt(source.Tool, strings.Split(source.Field, "."))
				// A number can stand anywhere by chance.
				if source.Entry < entries && (!isCount(leaf.Text) || strings.HasSuffix(strings.ToLower(f.name), "id")) {
					put(a.sources, keys[len(keys)-1], f)
				}
			}
		}
	}
}

func put[K, V comparable](sets map[K]map[V]bool, key K, value V) {
	if sets[key] == nil {
		sets[key] = map[V]bool{}
	}
	sets[key][value] = true
}
