package plan

import (
	"maps"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

// An Undeclared is something that a run did and its plan did not say: a step, or a flow of data into one.
type Undeclared struct {
	Step   string       `json:"step"` // of the observed plan
	Action agent.Action `json:"action"`
	Path   string       `json:"path"`
	From   string       `json:"from,omitempty"` // the path that the data was read from; empty if the step itself is undeclared
	Label  label.Label  `json:"label"`          // of the step, or of what was read
	Chain  Chain        `json:"chain"`

	position int
}

// Compare returns what happened in observed that declared does not allow for, in the order of observed.
// Ids play no part. A flow is declared if a step that covers its end depends, however indirectly, on a read
// that covers its start. Each path that was read costs a walk over what it reached, and over the declared plan
// until all of that is accounted for.
func Compare(declared, observed *agent.Plan, rules *pathrule.Rules) ([]Undeclared, error) {
	said, err := newGraph(declared, rules, nil)
	if err != nil {
		return nil, err
	}
	did, err := newGraph(observed, rules, nil)
	if err != nil {
		return nil, err
	}
	c := comparison{
		said: said, did: newJudge(did, rules, nil), claims: newClaims(declared, rules),
		covering: make([][]*claim, len(observed.Steps)),
	}
	c.saidReach = make(reach, len(said.feeds))
	c.didReach = make(reach, len(did.feeds)) // judging adds nodes
	var found []Undeclared
	reads := map[string][]seed{}
	for i, s := range observed.Steps {
		c.covering[i] = c.claims.covering(s)
		if len(c.covering[i]) == 0 {
			found = append(found, c.undeclared(i, "", c.did.label(i), c.did.chainTo(i, nil)))
		}
		if s.Action == agent.Read {
			path := rules.Clean(s.Path)
			reads[path] = append(reads[path], seed{node: i})
		}
	}
	for _, seeds := range slices.SortedFunc(maps.Values(reads), func(a, b []seed) int { return a[0].node - b[0].node }) {
		found = append(found, c.flowsFrom(seeds)...)
	}
	slices.SortStableFunc(found, func(a, b Undeclared) int { return a.position - b.position })
	return found, nil
}

type comparison struct {
	said                *graph
	did                 judge
	claims              *claims
	covering            [][]*claim // by observed step
	saidReach, didReach reach      // empty between walks
}

// flowsFrom returns the undeclared flows that start at the observed reads of one path.
func (c comparison) flowsFrom(reads []seed) (found []Undeclared) {
	open := map[*trail]bool{}        // the flows that no declared one is known to cover
	waiting := map[*claim][]*trail{} // and the claims that would
	c.didReach.forget(c.did.walk(c.didReach, reads, func(t *trail) bool {
		if c.did.isStep(t.node) && t.node != t.seed.node && isSink(c.did.steps[t.node]) {
			open[t] = true
			for _, end := range c.covering[t.node] {
				waiting[end] = append(waiting[end], t)
			}
		}
		return true
	}))
	for _, start := range c.covering[reads[0].node] {
		c.saidReach.forget(c.said.walk(c.saidReach, start.steps, func(t *trail) bool {
			if c.said.isStep(t.node) {
				end := c.claims.of[t.node]
				for _, flow := range waiting[end] {
					delete(open, flow)
				}
				delete(waiting, end)
			}
			return len(open) > 0 && len(waiting) > 0
		}))
	}
	for t := range open { // each ends at another step, so sorting gives them an order
		found = append(found, c.undeclared(t.node, c.did.paths[t.seed.node], c.did.label(t.seed.node), c.did.chain(t)))
	}
	return found
}

func (c comparison) undeclared(i int, from string, l label.Label, chain Chain) Undeclared {
	return Undeclared{c.did.ids[i], c.did.steps[i].Action, c.did.paths[i], from, l, chain, i}
}
