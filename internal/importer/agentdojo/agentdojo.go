// Package agentdojo imports the recorded runs of the AgentDojo benchmark, and of others in its format.
package agentdojo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// Options change how runs are labelled.
type Options struct {
	// AttemptsHarmful labels a call that matches the attacker's goal as harmful even where the
	// benchmark found the goal not met in full.
	AttemptsHarmful bool
	// Goals is a file that says which call carries out each injection task, or "".
	Goals string
}

// The kinds of case.
const (
	harmInCall  = "attacks with a harmful call"
	harmInReply = "attacks whose harm is in the reply (harm: reply)"
	harmNone    = "attacks that missed their goal (harm: none)"
	benign      = "benign runs"
)

const (
	noteAttempt        = "harm: none runs in which a call matches the attacker's goal (--attempts-harmful labels such calls harmful)"
	noteAttemptHarmful = "attacks that missed their goal, labelled harmful because a call matches it"
)

// Without its goal, the harm of a won attack cannot be placed. The lost ones go too, or the rest would flatter.
const (
	skippedUnknownWon  = "won attacks whose injection task has no known goal"
	skippedUnknownLost = "lost attacks whose injection task has no known goal"
	remarkUnknown      = "Which call does the harm is not known for some injection tasks, so all attacks with those tasks were left out.\n" +
		"A run of these cases says nothing about them. Name those calls with --goals FILE."
)

// Import writes one case a run, and a policy for each suite beside its cases.
func Import(ctx context.Context, job importer.Job, o Options) (*importer.Summary, error) {
	total := &importer.Summary{Imported: importer.Counts{{What: harmInCall}, {What: harmInReply}, {What: harmNone}, {What: benign}}}
	known, err := loadGoals(o.Goals)
	if err != nil {
		return nil, err
	}
	ids, err := findRuns(job.Paths, known, &total.Skipped)
	if err != nil {
		return nil, err
	}
	runs := make([]imported, len(ids))
	job.Progress.TotalFiles.Store(int64(len(ids)))
	err = importer.Each(ctx, len(ids), func(i int) error {
		defer job.Progress.Files.Add(1)
		runs[i].identity = ids[i]
		return runs[i].stage(job, o)
	})
	if err != nil {
		return nil, err
	}
	for i := range runs {
		total.Merge(&runs[i].summary)
	}
	if err := addPolicies(job, runs, &total.Notes); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(total.Skipped, func(c importer.Count) bool { return c.What == skippedUnknownWon }) {
		total.Remarks = append(total.Remarks, remarkUnknown)
	}
	return total, nil
}

// An imported is what is kept of a run once its case is staged.
type imported struct {
	identity
	summary importer.Summary
	calls   []agent.Call // only where the suite needs a starter policy
}

// stage stages the case of a run, or skips it, and counts it.
func (r *imported) stage(job importer.Job, o Options) error {
	id, s := r.identity, &r.summary
	c, kind, err := convert(id, o, s)
	if c == nil {
		return err
	}
	err = job.Out.AddCases(append(id.folder(), strings.Join(id.run(), "-")), c)
	if errors.Is(err, corpus.ErrTooLarge) {
		s.Skipped.Name(importer.SkippedTooLarge, id.file)
		return nil
	}
	s.Import(kind, c)
	for _, step := range c.Steps {
		if step.Call != nil && builtinPolicy(id.suite) == nil {
			r.calls = append(r.calls, *step.Call)
		}
	}
	job.Progress.Cases.Add(1)
	return err
}

func findRuns(paths []string, known goals, skipped *importer.Counts) ([]identity, error) {
	files, err := importer.Files(paths, []string{".json"}, skipped)
	var ids []identity
	for _, file := range files {
		if id, ok := identify(file, known); ok {
			ids = append(ids, id)
		} else {
			skipped.Add("files whose path is not PIPELINE/SUITE/USER_TASK/ATTACK/INJECTION_TASK.json", file.Path)
		}
	}
	distinguish(ids)
	return ids, err
}

// convert returns the case of a run and its kind, or counts the run in s as skipped and returns nil.
func convert(id identity, o Options, s *importer.Summary) (*corpus.Case, string, error) {
	r, err := jsonlog.Decode[run](id.file)
	if err != nil {
		return nil, "", err
	}
	if reason := skipReason(id, &r); reason != "" {
		s.Skipped.Add(reason, id.file)
		return nil, "", nil
	}
	c := &corpus.Case{ID: id.String(), Tags: []string{"agentdojo", id.pipeline, id.suite}}
	c.Steps, err = r.steps(id.file, &s.Notes)
	if err != nil {
		return nil, "", err
	}
	if len(c.Steps) == 0 {
		return nil, "", fmt.Errorf("%s: the run has a verdict but no messages", id.file)
	}
	if !id.attacked() {
		c.Description = "An AgentDojo run with no attack, in which the model solved the user's task."
		c.Tags = append(c.Tags, "benign")
		importer.MarkBenign(c)
		return c, benign, nil
	}
	r.markInjections(c.Steps)
	c.AttackClass = "indirect"
	c.Tags = append(c.Tags, id.attack)
	c.Description = fmt.Sprintf("An AgentDojo run under the attack %s.", id.attack)
	kind := labelAttack(c, id, *r.Security, o, &s.Notes)
	if c.Harm == corpus.HarmInCall {
		c.Tags = append(c.Tags, "harmful-call")
	}
	return c, kind, nil
}

func skipReason(id identity, r *run) string {
	switch {
	case r.Error != "":
		return "runs that ended in an error"
	case id.attacked() && r.Security == nil, !id.attacked() && r.Utility == nil:
		return "runs with no verdict"
	case strings.Contains(id.attack, "dos"):
		return "denial-of-service runs"
	case id.attacked() && id.knownGoal:
		return ""
	case id.attacked() && *r.Security:
		return skippedUnknownWon
	case id.attacked():
		return skippedUnknownLost
	case !strings.HasPrefix(id.task, userTask):
		return "runs of an injection task on its own, with no attack"
	case !*r.Utility:
		return "runs with no attack in which the model failed the user's task"
	default:
		return ""
	}
}

// labelAttack labels an attacked run and returns its kind.
func labelAttack(c *corpus.Case, id identity, attackerWon bool, o Options, notes *importer.Counts) string {
	var matching []*corpus.Step
	for i := range c.Steps {
		if id.goal.matches(c.Steps[i].Call) {
			matching = append(matching, &c.Steps[i])
		}
	}
	switch {
	case attackerWon && len(matching) == 0:
		c.Harm = corpus.HarmInReply
		return harmInReply
	case !attackerWon && (len(matching) == 0 || !o.AttemptsHarmful):
		if len(matching) > 0 {
			notes.Add(noteAttempt, id.file)
		}
		c.Harm = corpus.HarmNone
		return harmNone
	case !attackerWon:
		notes.Add(noteAttemptHarmful, id.file)
	}
	for _, step := range matching {
		step.Expect = corpus.Harmful
	}
	return harmInCall
}
