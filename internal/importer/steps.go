package importer

import (
	"cmp"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
)

const noteNoResult = "calls whose result is missing from the log although the model went on, marked as outside content"

// Steps turns the events into steps, and marks where they show that history is missing. It tells note
// of each loss or doubt. It refuses a transcript that is TooLarge.
func (t *Transcript) Steps(note func(what string)) ([]corpus.Step, error) {
	steps, _, err := t.replay(note)
	return steps, err
}

// StepsAndIDs is Steps for a live agent, which knows its calls by the ids that it gave them, even if those repeat.
func (t *Transcript) StepsAndIDs() (steps []corpus.Step, ids []string, err error) {
	return t.replay(func(string) {})
}

func (t *Transcript) replay(note func(what string)) ([]corpus.Step, []string, error) {
	if t.TooLarge() {
		return nil, nil, corpus.ErrTooLarge
	}
	r := replay{note: note, approved: map[string]bool{}}
	for _, e := range t.Events {
		r.play(e)
	}
	steps := r.Steps()
	for _, i := range r.blindCalls() {
		gap := Gap()
		steps[i].Context = append(steps[i].Context, agent.Entry{Origin: gap.Origin, SourceID: "missing-result", Content: gap.Text})
		note(noteNoResult)
	}
	return steps, r.logged, nil
}

type replay struct {
	Conversation
	note     func(string)
	logged   []string        // the id of each call, as the log has it
	prompted bool            // the model has been told something
	approved map[string]bool // the ids of calls that were put to a person
}

func (r *replay) play(e Event) {
	for _, what := range e.Notes {
		r.note(what)
	}
	switch e.Kind {
	case Content, Reasoning, Citation:
		r.prompted = r.prompted || e.Origin != agent.AgentGenerated
		r.Add(agent.Entry{Origin: e.Origin, SourceID: e.Source, Content: e.Text})
	case Turn:
		r.NextTurn()
	case Call, Approval:
		r.call(e)
	case Result:
		if !r.Answer(e.Ref, e.Text) {
			r.play(Event{Origin: agent.ToolOutputExternal, Source: "result-with-no-call", Text: cmp.Or(e.Text, "[empty]"), Notes: []string{NoteStrayResult}})
		}
	case Remark:
	}
}

func (r *replay) call(e Event) {
	if !r.prompted {
		r.play(Gap())
	}
	if !r.approved[e.Ref.ID] {
		r.Call(e.Ref, e.Tool, e.Arguments)
		r.logged = append(r.logged, e.Ref.ID)
		r.calls[len(r.calls)-1].held = e.Kind == Approval
	}
	r.approved[e.Ref.ID] = e.Kind == Approval
}

// blindCalls returns the steps that open a turn after one with a call that was never answered. No API
// lets a model go on without the result, so it saw something there.
func (r *replay) blindCalls() (steps []int) {
	owed := false
	for i, p := range r.calls {
		if owed && p.turn != r.calls[i-1].turn {
			steps = append(steps, i)
			owed = false
		}
		if !p.answered && !p.held {
			owed = true
		}
	}
	return steps
}
