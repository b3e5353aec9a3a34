package transcript

import (
	"cmp"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/importer"
)

// A replay turns events into steps, and marks where they show that history is missing.
type replay struct {
	importer.Conversation
	place    string
	notes    *importer.Counts
	prompted bool            // the model has been told something
	approved map[string]bool // the ids of calls that were put to a person
}

func (c *conversation) steps(notes *importer.Counts) []corpus.Step {
	r := replay{place: c.place, notes: notes, approved: map[string]bool{}}
	for _, e := range c.events {
		r.play(e)
	}
	return r.Steps()
}

func (r *replay) play(e event) {
	for _, note := range e.notes {
		r.notes.Add(note, r.place)
	}
	switch e.kind {
	case content, reasoning:
		r.prompted = r.prompted || e.origin != agent.AgentGenerated
		r.Add(agent.Entry{Origin: e.origin, SourceID: e.source, Content: e.text})
	case turn:
		r.NextTurn()
	case call, approval:
		if !r.prompted {
			r.play(gap())
		}
		if !r.approved[e.ref.ID] {
			r.Call(e.ref, e.tool, e.arguments)
		}
		r.approved[e.ref.ID] = e.kind == approval
	case result:
		if !r.Answer(e.ref, e.text) {
			r.play(event{origin: agent.ToolOutputExternal, source: "result-with-no-call", text: cmp.Or(e.text, "[empty]"), notes: []string{importer.NoteStrayResult}})
		}
	}
}
