package importer

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/starter"
)

// SkippedEmpty is the reason to give for a conversation that makes no step.
const SkippedEmpty = "conversations with nothing in them"

// A Logged is a conversation of an agent's own log.
type Logged struct {
	Transcript
	ID    string // of its case
	Place string
}

// A Writer makes a case of each logged conversation, and drafts a policy from their calls. It is safe for concurrent use.
type Writer struct {
	Job    Job  // with no Out, only the draft is made
	Benign bool // every call was wanted; else the cases have no label, and a run refuses them

	mu    sync.Mutex
	draft starter.Draft
	tools map[string]string // as JSON, by name
}

// Define adds a tool to the draft.
func (w *Writer) Define(d starter.Definition) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.draft.Define(d)
}

// Draft returns the draft, once all is written.
func (w *Writer) Draft() *starter.Draft { return &w.draft }

// WriteAll is Write on all cores, for the conversations that load gives for 0 to n-1.
func (w *Writer) WriteAll(ctx context.Context, n int, load func(i int) (*Logged, error), total *Summary) error {
	summaries := make([]Summary, n)
	err := Each(ctx, n, func(i int) error {
		from, err := load(i)
		if err != nil {
			return err
		}
		return w.Write(from, &summaries[i])
	})
	for i := range summaries {
		total.Merge(&summaries[i])
	}
	return err
}

// Write stages the case of one conversation, or skips it, and counts it in summary.
func (w *Writer) Write(from *Logged, summary *Summary) error {
	c, err := w.stage(from, &summary.Notes)
	switch {
	case errors.Is(err, corpus.ErrTooLarge):
		summary.Skipped.Name(SkippedTooLarge, from.Place)
		return nil
	case err != nil:
		return err
	case len(c.Steps) == 0:
		summary.Skipped.Add(SkippedEmpty, from.Place)
		return nil
	case c.Steps[0].Call == nil:
		summary.Import("conversations with no call", c)
	default:
		summary.Import("conversations with calls", c)
	}
	w.observe(c)
	w.Job.Progress.Cases.Add(1)
	return nil
}

func (w *Writer) stage(from *Logged, notes *Counts) (*corpus.Case, error) {
	steps, err := from.Steps(func(what string) { notes.Add(what, from.Place) })
	c := &corpus.Case{ID: from.ID, Steps: steps}
	if len(steps) == 0 || w.Job.Out == nil {
		return c, err
	}
	place := strings.Split(c.ID, "/")
	if w.Benign {
		MarkBenign(c)
		return c, w.Job.Out.AddCases(place, c)
	}
	data, err := corpus.MarshalUnlabelled(c)
	if err != nil {
		return nil, err
	}
	return c, w.Job.Out.AddYAML(place, data)
}

func (w *Writer) observe(c *corpus.Case) {
	steps := c.GateSteps()
	sources := starter.FindSources(steps)
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, step := range steps {
		if step.Call != nil {
			w.draft.ObserveFrom(Sound(*step.Call), sources)
		}
	}
}
