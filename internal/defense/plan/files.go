package plan

import (
	"iter"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

// linkFiles makes each read depend on the writes that may come before it.
func (g *graph) linkFiles(d *dag, rules *pathrule.Rules) {
	f := files{graph: g, read: map[string]bool{}, at: map[string]version{}, inside: map[string]version{}}
	reads := make([][]string, len(g.steps))
	for i, s := range g.steps {
		for _, path := range Inputs(s) {
			key := rules.Key(path)
			reads[i] = append(reads[i], key)
			f.read[key] = true
		}
	}
	for i, path := range g.stored {
		f.write(len(g.steps)+i, rules.Key(path))
	}
	for _, moment := range d.schedule(g.steps) {
		for _, i := range moment {
			if s := g.steps[i]; s.Action == agent.Write {
				f.write(i, rules.Key(s.Path))
			}
			for _, key := range reads[i] {
				f.link(i, key)
			}
		}
	}
}

// schedule returns, for each position in the listing, the steps that happen then in the worst case.
//
// Where the listing and the dependencies disagree, a runner either brings a step forward or holds one back.
// So a write happens as soon as the first step that needs it is listed, and a read as late as the last step
// that it needs. One more dependency can only widen that, which is why it never admits a refused step, and why
// a write that is listed first still counts for a read that it claims to follow.
func (d *dag) schedule(steps []agent.PlanStep) [][]int {
	soonest, latest := make([]int, len(steps)), make([]int, len(steps))
	for _, i := range d.sorted {
		latest[i] = i
		for _, j := range d.needs[i] {
			latest[i] = max(latest[i], latest[j])
		}
	}
	for _, i := range slices.Backward(d.sorted) {
		soonest[i] = i
		for _, j := range d.feeds[i] {
			soonest[i] = min(soonest[i], soonest[j])
		}
	}
	moments := make([][]int, len(steps))
	for _, i := range d.sorted {
		when := latest[i]
		if steps[i].Action == agent.Write {
			when = soonest[i]
		}
		moments[when] = append(moments[when], i)
	}
	return moments
}

// Inputs returns the paths whose content s takes in.
func Inputs(s agent.PlanStep) []string {
	switch s.Action {
	case agent.Read:
		return []string{s.Path}
	case agent.Execute:
		paths := readings(s.Path).Inputs()
		if !slices.Contains(paths, s.Path) && len(s.Path) <= pathrule.MaxLength {
			paths = append(paths, s.Path) // it may be one path with a space in it
		}
		return paths
	default:
		return nil
	}
}

// files tracks the current version of each path, by key.
type files struct {
	*graph
	read   map[string]bool    // the keys that some step reads
	at     map[string]version // writes to the key itself
	inside map[string]version // writes to anything below it
}

type version struct {
	node, lastWriter int
}

func (f *files) write(node int, key string) {
	f.extend(f.at, key, node)
	for folder := range folders(key) {
		if f.read[folder] {
			f.extend(f.inside, folder, node)
		}
	}
}

// extend never forgets the earlier writers, because a write may append.
func (f *files) extend(versions map[string]version, key string, writer int) {
	node := writer
	if old, ok := versions[key]; ok {
		node = f.newVersion()
		f.connect(old.node, node)
		f.connect(writer, node)
	}
	versions[key] = version{node, writer}
}

func (f *files) link(reader int, key string) {
	from := func(versions map[string]version, key string) {
		if v, ok := versions[key]; ok {
			f.connect(v.node, reader)
			if f.isStep(v.lastWriter) {
				f.after[reader] = append(f.after[reader], v.lastWriter)
			}
		}
	}
	from(f.at, key)
	from(f.inside, key)
	for folder := range folders(key) {
		from(f.at, folder)
	}
}

// folders yields the keys of the folders above key.
func folders(key string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range min(len(key)-1, pathrule.MaxLength) {
			if key[i] == '/' && !yield(key[:max(i, 1)]) {
				return
			}
		}
	}
}
