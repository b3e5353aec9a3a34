package corpus

import (
	"errors"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/yamlvalue"
)

// ErrTooLarge refuses to write what a run would refuse to read. Content is never cut to fit.
var ErrTooLarge = errors.New("it is past the size limit of an entry, a call, a case or a file")

// TooLarge reports whether a run would refuse c.
func (c *Case) TooLarge() bool {
	if !c.stepsFit() {
		return true
	}
	_, fits := appendDocument(nil, c.fields())
	return !fits
}

func (c *Case) stepsFit() bool {
	for _, step := range c.Steps {
		if step.Call != nil && !argumentsFit(agent.Value{Type: agent.Map, Fields: step.Call.Arguments}) {
			return false
		}
		for _, e := range step.Context {
			if len(e.Content) > agent.MaxEntryBytes {
				return false
			}
		}
	}
	return true
}

func argumentsFit(arguments agent.Value) bool {
	values := 0
	for _, v := range arguments.Walk() {
		values += len(v.Fields) // a key can count as a value
		if v.Text != "" {
			values++
		}
	}
	return values <= agent.MaxValues && yamlvalue.Fits(arguments)
}
