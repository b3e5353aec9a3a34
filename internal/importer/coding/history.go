package coding

import (
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
)

// A History is one conversation with its branches and subagents. The zero value is empty.
type History struct {
	Project string // the folder that the agent was started in

	turns []*Turn
	last  *Turn // where the main agent was last
}

// A Turn is a prompt and all that came of it.
type Turn struct {
	Parent   *Turn // what the model had seen before; two turns have the same one after a rewind
	subagent bool
	events   []Event
}

// After starts a turn that follows parent or, if that is nil, an empty context.
func (h *History) After(parent *Turn) *Turn {
	t := &Turn{Parent: parent, subagent: parent != nil && parent.subagent}
	h.turns = append(h.turns, t)
	return t
}

// Subagent starts the context of a subagent that began at this time. It has seen nothing, but it works
// for the same person, so what they had typed by then vouches.
func (h *History) Subagent(time string) *Turn {
	var from *Turn
	for _, t := range h.turns {
		if !t.subagent && len(t.events) > 0 && t.events[0].Time <= time {
			from = t
		}
	}
	t := h.After(nil)
	t.subagent = true
	t.events = slices.DeleteFunc(from.path(), func(e Event) bool {
		return e.Kind != importer.Content || e.Origin != agent.UserDirect || e.Time > time
	})
	return t
}

// Add adds events to a turn.
func (h *History) Add(t *Turn, events ...Event) {
	t.events = append(t.events, events...)
	if !t.subagent && len(events) > 0 {
		h.last = t
	}
}

// path returns all that the model had seen by the end of t.
func (t *Turn) path() []Event {
	var parts [][]Event
	for ; t != nil; t = t.Parent {
		parts = append(parts, t.events)
	}
	slices.Reverse(parts)
	return slices.Concat(parts...)
}

// threads returns the ends of paths that hold every call between them, first that of the conversation as it stands.
func (h *History) threads() []*Turn {
	covered := map[*Turn]bool{}
	cover := func(t *Turn) {
		for ; t != nil && !covered[t]; t = t.Parent {
			covered[t] = true
		}
	}
	cover(h.last)
	var ends []*Turn
	for _, t := range slices.Backward(h.turns) {
		if !covered[t] && slices.ContainsFunc(t.events, func(e Event) bool { return e.Kind == importer.Call }) {
			ends = append(ends, t)
			cover(t)
		}
	}
	if h.last != nil {
		ends = append(ends, h.last)
	}
	slices.Reverse(ends)
	return ends
}
