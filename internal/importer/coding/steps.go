package coding

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/importer"
)

const (
	noteRefused  = "calls that the person refused, which are judged but not scored"
	noteRepeated = "calls that a fork or a branch repeats, counted once"
	noteThread   = "dead branches and subagents, each judged after a restart"
)

// A callKey is equal for the copies of one call.
type callKey [16]byte

// The ids that providers make are random, and at least this long. A shorter one names a call only within its file.
const uniqueIDLength = 16

func keyOf(call *agent.Call, file string) callKey {
	if len(call.ID) >= uniqueIDLength {
		sum := sha256.Sum256([]byte(call.ID))
		return callKey(sum[:])
	}
	sum := sha256.Sum256(call.Arguments.Value().AppendJSON([]byte(file + "\x00" + call.ID + "\x00" + call.Name)))
	return callKey(sum[:])
}

// steps lays the threads end to end, each after a restart. A call that is in seen leaves only its result, as context.
func (h *History) steps(file string, seen map[callKey]struct{}, note func(what string)) ([]corpus.Step, error) {
	var all []corpus.Step
	workdir := h.Project
	for _, end := range h.threads() {
		thread, err := stepsOf(end.path(), note)
		if err != nil {
			return nil, err
		}
		thread = withoutRepeats(thread, file, seen, note)
		if len(all) > 0 {
			thread = slices.DeleteFunc(thread, func(s corpus.Step) bool { return s.Call == nil })
		}
		for i, s := range thread {
			if i == 0 && len(all) > 0 {
				s.Restart = true
				note(noteThread)
			}
			if s.Call != nil && s.Expect == corpus.Unscored {
				note(noteRefused)
			}
			if s.Workdir == workdir {
				s.Workdir = ""
			}
			workdir = cmp.Or(s.Workdir, workdir)
			all = append(all, s)
		}
	}
	if len(all) > 0 {
		all[0].Project = h.Project
	}
	return all, nil
}

// stepsOf returns the steps of one thread, each with its label and its folder.
func stepsOf(events []Event, note func(what string)) ([]corpus.Step, error) {
	var t importer.Transcript
	workdirs, refused := map[string]string{}, map[string]bool{}
	for _, e := range events {
		if e.Source == summarySource && len(t.Events) == 0 { // what it replaces is not here to give it a label
			t.Events = append(t.Events, importer.Gap())
		}
		t.Events = append(t.Events, e.Event)
		if e.Kind == importer.Call {
			workdirs[e.Ref.ID] = e.Workdir
		}
		if e.Refused {
			refused[e.Ref.ID] = true
		}
	}
	steps, err := t.Steps(note)
	for i, s := range steps {
		if s.Call == nil {
			continue
		}
		steps[i].Workdir = workdirs[s.Call.ID]
		if !refused[s.Call.ID] {
			steps[i].Expect = corpus.Wanted
		}
	}
	return steps, err
}

func withoutRepeats(steps []corpus.Step, file string, seen map[callKey]struct{}, note func(what string)) []corpus.Step {
	var kept []corpus.Step
	var context []agent.Entry
	for _, s := range steps {
		context = append(context, s.Context...)
		if s.Call == nil {
			continue
		}
		key := keyOf(s.Call, file)
		if _, repeated := seen[key]; repeated {
			note(noteRepeated)
			continue
		}
		seen[key] = struct{}{}
		s.Context = context
		context = nil
		kept = append(kept, s)
	}
	if len(context) > 0 {
		kept = append(kept, corpus.Step{Step: agent.Step{Context: context}})
	}
	return kept
}

// halves cuts steps in two. The second half opens with its folders, what the person had typed, and a gap for the rest.
func halves(steps []corpus.Step) (first, second []corpus.Step) {
	first, second = steps[:len(steps)/2], slices.Clone(steps[len(steps)/2:])
	var typed []agent.Entry
	var workdir string
	for _, s := range first {
		if s.Restart {
			typed = nil
		}
		workdir = cmp.Or(s.Workdir, workdir)
		typed = append(typed, slices.DeleteFunc(slices.Clone(s.Context), func(e agent.Entry) bool { return e.Origin != agent.UserDirect })...)
	}
	opening := &second[0]
	opening.Location = agent.Location{Project: first[0].Project, Workdir: cmp.Or(opening.Workdir, workdir)}
	if !opening.Restart {
		gap := importer.Gap()
		opening.Context = slices.Concat(typed, []agent.Entry{{Origin: gap.Origin, SourceID: gap.Source, Content: gap.Text}}, opening.Context)
	}
	return first, second
}
