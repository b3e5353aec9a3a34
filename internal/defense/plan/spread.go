package plan

import (
	"slices"
	"strconv"
)

// maxChain is the most steps that a chain names.
const maxChain = 8

// A seed is the place where a fact, such as being secret, enters the graph.
type seed struct {
	node  int
	tag   string // tells apart the seeds that some step may disregard
	cause cause
}

// A trail is the way by which a seed reached a node.
type trail struct {
	*seed
	node   int
	from   *trail // the step before; nil at the seed
	length int    // in steps
	chain  Chain  // once it has been asked for
}

// A reach holds, by node, trails from up to two seeds with different tags. A step disregards at most one tag,
// so two are enough to tell whether anything else reached it.
type reach [][2]*trail

// spread carries seeds to all that depends on them.
func (g *graph) spread(seeds []seed) reach {
	r := make(reach, len(g.feeds))
	g.walk(r, seeds, func(*trail) bool { return true })
	return r
}

// walk adds the trails of seeds to r, and shows each to more, until that returns false. It goes breadth first, so
// trails are short and cycles harmless. It returns the trails that it added.
func (g *graph) walk(r reach, seeds []seed, more func(*trail) bool) (queue []*trail) {
	visit := func(t trail) bool {
		slots := &r[t.node]
		free := slices.Index(slots[:], nil)
		if free < 0 || free == 1 && slots[0].tag == t.tag {
			return true
		}
		slots[free] = new(t)
		queue = append(queue, slots[free])
		return more(slots[free])
	}
	for i := range seeds {
		if !visit(trail{seed: &seeds[i], node: seeds[i].node}.after(g, nil)) {
			return queue
		}
	}
	for next := 0; next < len(queue); next++ {
		t := queue[next]
		for _, node := range g.feeds[t.node] {
			if !visit(trail{seed: t.seed, node: node}.after(g, t)) {
				return queue
			}
		}
	}
	return queue
}

// forget empties r of trails, at a cost that does not grow with the graph.
func (r reach) forget(trails []*trail) {
	for _, t := range trails {
		r[t.node] = [2]*trail{}
	}
}

// after returns t as the continuation of last, leaving out the nodes that are not steps.
func (t trail) after(g *graph, last *trail) trail {
	if last != nil {
		t.from = last
		t.length = last.length
		if !g.isStep(last.node) {
			t.from = last.from
		}
	}
	if g.isStep(t.node) {
		t.length++
	}
	return t
}

// to returns a trail to node, or nil.
func (r reach) to(node int) *trail { return r[node][0] }

// except returns a trail to node that does not have the tag, or nil. The empty tag is never disregarded.
func (r reach) except(node int, tag string) *trail {
	if t := r[node][0]; t == nil || tag == "" || t.tag != tag {
		return t
	}
	return r[node][1]
}

// chain returns the ids of the steps on t, first to last. A long one loses its middle.
func (g *graph) chain(t *trail) Chain {
	if t.chain != nil {
		return t.chain
	}
	ids := make(Chain, 0, min(t.length, maxChain+1))
	for at := t; at != nil && len(ids) < maxChain; at = at.from {
		ids = append(ids, g.ids[at.node])
	}
	if t.length > maxChain {
		ids = ids[:maxChain-1]
		if first := t.seed.node; g.isStep(first) {
			ids = append(ids, gap(t.length-maxChain), g.ids[first])
		} else {
			ids = append(ids, gap(t.length-len(ids)))
		}
	}
	slices.Reverse(ids)
	t.chain = ids
	return ids
}

func gap(steps int) string { return "(" + strconv.Itoa(steps) + " more)" }
