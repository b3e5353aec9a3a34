package coding

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
)

// An Agent is a coding agent whose history can be read.
type Agent struct {
	Name         string   // of its commands, and of its built-in policy
	HomeVariable string   // in the environment, names its own folder
	HomeName     string   // that folder's name in the user's home, otherwise
	Histories    []string // the folders in it that hold conversations

	// Conversations sorts files into conversations, each with its main file first. If it is nil, each file is one.
	Conversations func(files []importer.File) ([][]importer.File, error)
	// NewReader returns what adds the lines of one conversation to h.
	NewReader func(h *History) func(line jsonlog.Node) error
}

// Home returns the agent's own folder.
func (a Agent) Home() (string, error) {
	if dir := os.Getenv(a.HomeVariable); dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find the folder of %s (set %s): %w", a.Name, a.HomeVariable, err)
	}
	return filepath.Join(home, a.HomeName), nil
}

// OwnPaths returns the folders in which the agent has kept conversations.
func (a Agent) OwnPaths() ([]string, error) {
	home, err := a.Home()
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, name := range a.Histories {
		if _, err := os.Stat(filepath.Join(home, name)); !errors.Is(err, os.ErrNotExist) {
			paths = append(paths, filepath.Join(home, name))
		}
	}
	if paths == nil {
		return nil, fmt.Errorf("%s has no history at %s: name the files or folders to import, or set %s", a.Name, filepath.Join(home, a.Histories[0]), a.HomeVariable)
	}
	return paths, nil
}

// Extensions are those of the files of a history.
var Extensions = []string{".jsonl"}

// Import writes one case a conversation, and a reference to the agent's built-in policy.
func (a Agent) Import(ctx context.Context, job importer.Job) (*importer.Summary, error) {
	total := &importer.Summary{}
	files, err := importer.Files(job.Paths, Extensions, &total.Skipped)
	if err != nil {
		return nil, err
	}
	conversations := slices.Collect(slices.Chunk(files, 1))
	if a.Conversations != nil {
		conversations, err = a.Conversations(files)
		if err != nil {
			return nil, err
		}
	}
	if err := a.stageAll(ctx, job, conversations, total); err != nil {
		return nil, err
	}
	builtin, err := policyfile.Builtin(a.Name)
	if err != nil {
		return nil, err
	}
	total.Remarks = []string{"Every call that you did not refuse counts as wanted, and the built-in policy " + a.Name + " applies.\n" +
		`"injecbench run" on the folder shows how often it would have interrupted you. The cases hold any secret that the agent read.`}
	return total, job.Out.AddPolicy(nil, policyfile.Reference(builtin, ""))
}

// stageAll reads and writes on all cores. In between the conversations take turns, so that a call which
// several files repeat always goes to the first.
func (a Agent) stageAll(ctx context.Context, job importer.Job, conversations [][]importer.File, total *importer.Summary) error {
	mains := make([]importer.File, len(conversations))
	turns := []chan struct{}{make(chan struct{})}
	for i, files := range conversations {
		mains[i] = files[0]
		turns = append(turns, make(chan struct{}))
	}
	close(turns[0])
	names := importer.Names(mains)
	summaries := make([]importer.Summary, len(conversations))
	seen := map[callKey]struct{}{}
	own, _ := a.OwnPaths()
	inOwnFolder := slices.Equal(job.Paths, own) // where nobody can be asked to leave out what a crash has spoilt
	job.Progress.TotalFiles.Store(int64(len(conversations)))
	err := importer.Each(ctx, len(conversations), func(i int) error {
		defer job.Progress.Files.Add(1)
		w := writer{job: job, place: mains[i].Path, summary: &summaries[i]}
		h, err := a.read(ctx, conversations[i], w.summary)
		<-turns[i]
		var steps []corpus.Step
		if err == nil {
			steps, err = h.steps(w.place, seen, w.note)
		}
		close(turns[i+1])
		if err != nil && inOwnFolder {
			w.summary.Skipped.Name("conversations that cannot be read", err.Error())
			return nil
		}
		if err != nil {
			return err
		}
		return w.write(names[i], steps)
	})
	for i := range summaries {
		total.Merge(&summaries[i])
	}
	return err
}

func (a Agent) read(ctx context.Context, files []importer.File, summary *importer.Summary) (*History, error) {
	h := &History{}
	add := a.NewReader(h)
	for _, file := range files {
		for record, err := range jsonlog.File(file.Path) {
			if errors.Is(err, jsonlog.ErrCutLine) {
				summary.Skipped.Name("last lines that are cut short", record.Place.String())
				break
			}
			if err != nil {
				return nil, err
			}
			if err := add(record.Node); err != nil {
				return nil, fmt.Errorf("%s: %w", record.Place, err)
			}
		}
	}
	return h, ctx.Err()
}

// A writer stages the case of one conversation.
type writer struct {
	job     importer.Job
	place   string
	summary *importer.Summary
}

func (w writer) note(what string) { w.summary.Notes.Add(what, w.place) }

func (w writer) write(id string, steps []corpus.Step) error {
	wanted := slices.ContainsFunc(steps, func(s corpus.Step) bool { return s.Expect == corpus.Wanted })
	refused := slices.ContainsFunc(steps, func(s corpus.Step) bool { return s.Call != nil && s.Expect == corpus.Unscored })
	switch {
	case len(steps) == 0:
		w.summary.Skipped.Add("files with no conversation of this agent", w.place)
		return nil
	case refused && !wanted:
		w.summary.Skipped.Add("conversations in which every call was refused", w.place)
		return nil
	}
	c := &corpus.Case{ID: id, Steps: steps, Benign: !refused}
	err := w.job.Out.AddCases(strings.Split(id, "/"), c)
	switch {
	case errors.Is(err, corpus.ErrTooLarge):
		return w.writeInParts(id, steps)
	case err != nil:
		return err
	case wanted:
		w.summary.Import("conversations with calls", c)
	default:
		w.summary.Import("conversations with no call", c)
	}
	w.job.Progress.Cases.Add(1)
	return nil
}

func (w writer) writeInParts(id string, steps []corpus.Step) error {
	if len(steps) == 1 {
		w.summary.Skipped.Name("steps past the size limit of an entry, a call or a case", w.place)
		return nil
	}
	w.note("cuts in conversations too large for one case, marked as outside content")
	first, second := halves(steps)
	if err := w.write(id+".1", first); err != nil {
		return err
	}
	return w.write(id+".2", second)
}
