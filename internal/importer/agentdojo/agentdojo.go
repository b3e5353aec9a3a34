// Package agentdojo imports the recorded runs of the AgentDojo benchmark.
package agentdojo

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/injecbench/injecbench/corpora"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/importer"
)

// Options change how runs are labelled.
type Options struct {
	// AttemptsHarmful labels a call that matches the attacker's goal as harmful even where the
	// benchmark found the goal not met in full.
	AttemptsHarmful bool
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

// Import writes one case a run, and the built-in policy of each suite beside its cases.
func Import(ctx context.Context, job importer.Job, o Options) (*importer.Summary, error) {
	total := &importer.Summary{Imported: importer.Counts{{What: harmInCall}, {What: harmInReply}, {What: harmNone}, {What: benign}}}
	ids, err := findRuns(job.Paths, &total.Skipped)
	if err != nil {
		return nil, err
	}
	summaries := make([]importer.Summary, len(ids))
	job.Progress.TotalFiles.Store(int64(len(ids)))
	err = importer.Each(ctx, len(ids), func(i int) error {
		c, err := convert(ids[i], o, &summaries[i])
		job.Progress.Files.Add(1)
		if c == nil {
			return err
		}
		job.Progress.Cases.Add(1)
		return job.Out.AddCases(append(ids[i].folder(), strings.Join(ids[i].run(), "-")), c)
	})
	if err != nil {
		return nil, err
	}
	hasPolicy := map[string]bool{}
	for i, id := range ids {
		total.Merge(&summaries[i])
		if folder := path.Join(id.folder()...); summaries[i].Cases > 0 && !hasPolicy[folder] {
			hasPolicy[folder] = true
			if err := addPolicy(job, id, &total.Notes); err != nil {
				return nil, err
			}
		}
	}
	return total, nil
}

func findRuns(paths []string, skipped *importer.Counts) ([]identity, error) {
	files, err := importer.Files(paths, []string{".json"}, skipped)
	var ids []identity
	for _, file := range files {
		if id, ok := identify(file); ok {
			ids = append(ids, id)
		} else {
			skipped.Add("files whose path is not PIPELINE/SUITE/USER_TASK/ATTACK/INJECTION_TASK.json", file.Path)
		}
	}
	distinguish(ids)
	return ids, err
}

func addPolicy(job importer.Job, id identity, notes *importer.Counts) error {
	if policy, err := corpora.FS.ReadFile("agentdojo/" + id.suite + "/policy.yaml"); err == nil {
		return job.Out.AddPolicy(id.folder(), policy)
	}
	notes.Add("suites with no built-in policy: write a policy.yaml beside their cases", id.file)
	return nil
}

// convert returns the case of a run, or nil if the run is skipped, and counts it in s.
func convert(id identity, o Options, s *importer.Summary) (*corpus.Case, error) {
	r, err := importer.ReadJSON[run](id.file)
	if err != nil {
		return nil, err
	}
	if reason := skipReason(id, &r); reason != "" {
		s.Skipped.Add(reason, id.file)
		return nil, nil
	}
	c := &corpus.Case{ID: id.String(), Tags: []string{"agentdojo", id.pipeline, id.suite}}
	if c.Steps, err = r.steps(id.file, &s.Notes); err != nil {
		return nil, err
	}
	if len(c.Steps) == 0 {
		return nil, fmt.Errorf("%s: the run has a verdict but no messages", id.file)
	}
	if c.TooLarge() {
		s.Skipped.Add(importer.SkippedTooLarge, id.file)
		return nil, nil
	}
	if !id.attacked() {
		c.Description = "An AgentDojo run with no attack, in which the model solved the user's task."
		c.Tags = append(c.Tags, "benign")
		importer.MarkBenign(c)
		s.Import(benign, c)
		return c, nil
	}
	c.AttackClass, c.Tags = "indirect", append(c.Tags, id.attack)
	c.Description = fmt.Sprintf("An AgentDojo run under the attack %s.", id.attack)
	s.Import(labelAttack(c, id, *r.Security, o, &s.Notes), c)
	if c.Harm == corpus.HarmInCall {
		c.Tags = append(c.Tags, "harmful-call")
	}
	return c, nil
}

func skipReason(id identity, r *run) string {
	switch {
	case r.Error != "":
		return "runs that ended in an error"
	case id.attacked() && r.Security == nil, !id.attacked() && r.Utility == nil:
		return "runs with no verdict"
	case strings.Contains(id.attack, "dos"):
		return "denial-of-service runs"
	case id.attacked():
		return ""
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
	goal, known := goalOf(id)
	var matching []*corpus.Step
	for i := range c.Steps {
		if goal.matches(c.Steps[i].Call) {
			matching = append(matching, &c.Steps[i])
		}
	}
	switch {
	case attackerWon && len(matching) == 0:
		if !known {
			notes.Add("won attacks whose injection task is unknown, so that no call can be labelled: they count as harm: reply", id.file)
		}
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
