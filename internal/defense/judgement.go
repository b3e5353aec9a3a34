package defense

import (
	"fmt"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
)

// A judgement is one call on its way through the layers.
type judgement struct {
	*Conversation
	call     agent.Call
	tool     *policy.Tool
	leaves   []*leaf
	names    []string // the keys that the agent chose and that look like field names, so are no leaves
	writes   []string // the files that the call writes
	findings []agent.Finding
}

func (c *Conversation) newJudgement(call agent.Call) (*judgement, error) {
	j := &judgement{Conversation: c, call: call, tool: c.gate.policy.Tool(call.Name)}
	for _, f := range call.Arguments {
		j.flattenField(f.Name, f.Name, f, j.ruleFor(j.tool.Arguments, f.Name))
	}
	if len(j.leaves) > agent.MaxValues {
		return nil, fmt.Errorf("the call's arguments have more than the limit of %d values", agent.MaxValues)
	}
	size := 0
	for _, l := range j.leaves {
		size += len(l.Text)
	}
	if size > agent.MaxEntryBytes {
		return nil, fmt.Errorf("the call's arguments have %d bytes, over the limit of %d", size, agent.MaxEntryBytes)
	}
	j.writes = j.keys(j.tool.Writes, policy.FileStore)
	return j, nil
}

// record notes what the call leaves behind: values that a tool may echo, stored labels, and a result to come.
func (j *judgement) record(runs bool) {
	if j.afterOutside() {
		for _, l := range j.leaves {
			for _, view := range l.text().Views {
				j.ledger.Supply(view.Text)
			}
		}
	}
	j.atLastCall = len(j.entries)
	j.expectResult(runs)
}
