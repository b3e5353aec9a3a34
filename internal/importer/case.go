package importer

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/yamlfile"
)

// MarkBenign labels every call of c as wanted.
func MarkBenign(c *corpus.Case) {
	c.Benign = true
	for i := range c.Steps {
		if c.Steps[i].Call != nil {
			c.Steps[i].Expect = corpus.Wanted
		}
	}
}

// SkippedTooLarge is the reason to give for a case that is TooLarge.
const SkippedTooLarge = "conversations past the size limit of an entry, a call or a case"

// TooLarge reports whether a run would refuse c. Content is never cut to fit.
func TooLarge(c *corpus.Case) bool {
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
