package plan

import (
	"maps"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

// A graph holds every way that data can move in a plan. Its nodes are the steps, then the files with a stored
// label, then versions. A version stands for all that was written to a path up to some moment, so that many
// writers and readers of one path cost their sum in edges, not their product. It may have cycles.
type graph struct {
	steps  []agent.PlanStep
	stored []string // paths
	feeds  [][]int  // by node
	needs  [][]int  // by step, as declared
	after  [][]int  // by step: the last writer of each version that it reads

	ids, paths, sources []string // by node, as they are shown
}

func (g *graph) isStep(node int) bool { return node < len(g.steps) }

func newGraph(p *agent.Plan, rules *pathrule.Rules, stored map[string]label.Label) (*graph, error) {
	d, faults := resolve(p)
	if len(faults) > 0 {
		return nil, invalid(faults)
	}
	g := &graph{steps: p.Steps, stored: slices.Sorted(maps.Keys(stored)), needs: d.needs, after: make([][]int, len(p.Steps))}
	g.feeds = append(d.feeds, make([][]int, len(stored))...)
	for _, s := range p.Steps {
		g.ids = append(g.ids, shown(s.ID))
		g.paths = append(g.paths, shown(s.Path))
		g.sources = append(g.sources, shown(s.ValueSource))
	}
	for _, path := range g.stored {
		g.paths = append(g.paths, shown(path))
	}
	g.linkFiles(d, rules)
	return g, nil
}

// undeclared returns the writers that step i follows without saying so.
func (g *graph) undeclared(i int) []int {
	if len(g.after[i]) == 0 {
		return nil
	}
	declared := slices.Sorted(slices.Values(g.needs[i]))
	slices.Sort(g.after[i])
	return slices.DeleteFunc(slices.Compact(g.after[i]), func(writer int) bool {
		_, found := slices.BinarySearch(declared, writer)
		return found
	})
}

func (g *graph) newVersion() (node int) {
	g.feeds = append(g.feeds, nil)
	return len(g.feeds) - 1
}

func (g *graph) connect(from, to int) { g.feeds[from] = append(g.feeds[from], to) }
