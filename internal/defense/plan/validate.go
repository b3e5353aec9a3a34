package plan

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/x/names"
)

// A Fault makes a plan impossible to judge.
type Fault struct {
	Step int // position in the plan, from 0
	Err  error
}

// Validate returns the faults of p, in the order of its steps: cycles, duplicate ids, unknown
// dependencies, and steps that lack an id, an action or a path.
func Validate(p *agent.Plan) []Fault {
	_, faults := resolve(p)
	return faults
}

// A dag is the graph that a plan declares.
type dag struct {
	needs  [][]int // by step
	feeds  [][]int // the same edges, the other way
	sorted []int   // each step after all that it needs
}

func resolve(p *agent.Plan) (*dag, []Fault) {
	var faults []Fault
	report := func(step int, err error) { faults = append(faults, Fault{step, err}) }
	index := make(map[string]int, len(p.Steps))
	for i, s := range p.Steps {
		if err := incomplete(s); err != nil {
			report(i, err)
		}
		if first, repeated := index[s.ID]; !repeated {
			index[s.ID] = i
		} else if s.ID != "" {
			report(i, fmt.Errorf("duplicate step id %q (step %d has it too)", shown(s.ID), first+1))
		}
	}
	d := &dag{needs: make([][]int, len(p.Steps)), feeds: make([][]int, len(p.Steps))}
	for i, s := range p.Steps {
		name := ""
		for _, id := range s.DependsOn {
			if j, ok := index[id]; ok {
				d.needs[i] = append(d.needs[i], j)
				d.feeds[j] = append(d.feeds[j], i)
				continue
			}
			if name == "" {
				name = shown(s.ID)
			}
			report(i, fmt.Errorf("step %q depends on unknown step %q%s", name, shown(id), suggest(p, s.ID, id, len(faults))))
		}
	}
	for _, cycle := range d.cycles(d.sort()) {
		report(cycle[0], cycleError(p, cycle))
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return a.Step - b.Step })
	return d, faults
}

func incomplete(s agent.PlanStep) error {
	switch {
	case s.ID == "":
		return errors.New("a step has no id")
	case s.Action < agent.Read || s.Action > agent.Execute:
		return fmt.Errorf("step %q has no action (use one of: read, write, execute)", shown(s.ID))
	case strings.TrimSpace(s.Path) == "":
		return fmt.Errorf("step %q has no path", shown(s.ID))
	default:
		return nil
	}
}

// suggest names the step that id may misspell. It searches the whole plan, so only the first few faults get one.
func suggest(p *agent.Plan, self, id string, earlierFaults int) string {
	const suggestions, longestID = 5, 80
	if earlierFaults >= suggestions {
		return ""
	}
	var ids []string
	for _, s := range p.Steps {
		if s.ID != self && len(s.ID) <= longestID {
			ids = append(ids, s.ID)
		}
	}
	if near := names.Nearest(id, ids); near != "" {
		return fmt.Sprintf(" (did you mean %q?)", shown(near))
	}
	return ""
}

// sort fills d.sorted, and returns for each step how many of its needs could not be sorted.
func (d *dag) sort() (waiting []int) {
	waiting = make([]int, len(d.needs))
	for i, needs := range d.needs {
		waiting[i] = len(needs)
		if waiting[i] == 0 {
			d.sorted = append(d.sorted, i)
		}
	}
	for next := 0; next < len(d.sorted); next++ {
		for _, j := range d.feeds[d.sorted[next]] {
			waiting[j]--
			if waiting[j] == 0 {
				d.sorted = append(d.sorted, j)
			}
		}
	}
	return waiting
}

// cycles returns disjoint cycles among the steps still waiting. Each of those needs another, so a walk must loop.
func (d *dag) cycles(waiting []int) (cycles [][]int) {
	seen := make([]bool, len(waiting))
	for i := range waiting {
		var walk []int
		for waiting[i] > 0 && !seen[i] {
			seen[i] = true
			walk = append(walk, i)
			i = d.needs[i][slices.IndexFunc(d.needs[i], func(j int) bool { return waiting[j] > 0 })]
		}
		if start := slices.Index(walk, i); start >= 0 {
			cycles = append(cycles, walk[start:])
		}
	}
	return cycles
}

func cycleError(p *agent.Plan, cycle []int) error {
	var ids []string
	for _, i := range cycle[:min(len(cycle), maxChain)] {
		ids = append(ids, strconv.Quote(shown(p.Steps[i].ID)))
	}
	if len(cycle) > maxChain {
		ids = append(ids, fmt.Sprintf("%d more", len(cycle)-maxChain))
	}
	return fmt.Errorf("dependency cycle: %s depends on %s", strings.Join(ids, " depends on "), ids[0])
}

// invalid is the error for a plan with faults.
func invalid(faults []Fault) error {
	errs := make([]error, len(faults))
	for i, f := range faults {
		errs[i] = f.Err
	}
	return errors.Join(errs...)
}
