package corpus

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// TooLarge reports whether a run would refuse c. Content is never cut to fit.
func (c *Case) TooLarge() bool {
	total := 0
	for _, step := range c.Steps {
		size, values := 0, 0
		if step.Call != nil {
			for _, leaf := range (agent.Value{Type: agent.Map, Fields: step.Call.Arguments}).Texts("") {
				size, values = size+len(leaf.Text), values+1
			}
		}
		total += size
		for _, e := range step.Context {
			size, total = max(size, len(e.Content)), total+len(e.Content)
		}
		if size > agent.MaxEntryBytes || values > agent.MaxValues || total > yamlfile.MaxDocumentBytes {
			return true
		}
	}
	return false
}
