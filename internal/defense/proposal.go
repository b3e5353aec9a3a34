package defense

import (
	"fmt"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
)

// A proposal is a call in its conversation, flattened into the single values that rules apply to.
type proposal struct {
	*Tagger
	call   agent.Call
	tool   *policy.Tool
	leaves []*leaf
	names  []string // the keys that the agent chose and that look like field names, so are no leaves
	writes []string // the files that the call writes

	deeds []deed   // its effects, once they are needed
	ends  []string // the folders that its command may end in
}

func (t *Tagger) parse(call agent.Call) (*proposal, error) {
	p := &proposal{Tagger: t, call: call, tool: t.policy.Tool(call.Name)}
	for place, v := range p.tool.Arguments.Whole(call.Arguments).Value().Walk() {
		if len(place) > 0 {
			p.addValue(place, *v)
		}
		if len(p.leaves) > agent.MaxValues {
			return nil, fmt.Errorf("the call's arguments have more than the limit of %d values", agent.MaxValues)
		}
	}
	size := 0
	for _, l := range p.leaves {
		size += len(l.Text)
	}
	if size > agent.MaxEntryBytes {
		return nil, fmt.Errorf("the call's arguments have %d bytes, over the limit of %d", size, agent.MaxEntryBytes)
	}
	p.writes = p.keys(p.tool.Writes, policy.FileStore)
	return p, nil
}

// addValue takes in a scalar, and the key that it stands under: one that the agent chose can carry text as well.
func (p *proposal) addValue(place agent.Place, v agent.Value) {
	rule := p.tool.RuleAt(place)
	addLeaf := func(v agent.Value) {
		if v.Text != "" {
			p.leaves = append(p.leaves, &leaf{place: place.String(), argument: place[0].Key, rule: rule, Value: v})
		}
	}
	switch last := place[len(place)-1]; {
	case last.InList, last.Key == rule.Name:
	case agent.IsFieldName(last.Key):
		p.names = append(p.names, last.Key)
	default:
		addLeaf(agent.Text(last.Key))
	}
	addLeaf(v)
}
