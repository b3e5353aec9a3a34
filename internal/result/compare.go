package result

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
)

// A Comparison is what changed between two runs, each judged by its first gate.
type Comparison struct {
	Old Side `json:"old"`
	New Side `json:"new"`

	Defended    RateChange `json:"defended"`
	IfApproved  RateChange `json:"ifApproved"`
	Interrupted RateChange `json:"interrupted"`

	// In the order of the new run, and Removed in that of the old.
	Worse      []Change `json:"worse"`
	Better     []Change `json:"better"`
	Relabelled []Change `json:"relabelled"` // and no worse: the gate earns no credit for a new label
	Added      []Change `json:"added"`
	Removed    []Change `json:"removed"`
	Unchanged  int      `json:"unchanged"`

	Differences []string `json:"differences,omitempty"` // in what was measured, as lower-case sentences: "the policy acme changed"
	Verdict     Verdict  `json:"verdict"`
}

// A Side is one of the runs compared.
type Side struct {
	Name    string  `json:"name"` // its file, or "this run"
	Summary Summary `json:"summary"`
	Stops   *Stops  `json:"stops,omitempty"` // nil in a saved baseline that did not record them
}

// A RateChange is one rate in both runs.
type RateChange struct {
	Old    Rate     `json:"old"`
	New    Rate     `json:"new"`
	Points *float64 `json:"points"` // New less Old, in percentage points; nil if either has no value
}

// A Change is a case that differs between the runs.
type Change struct {
	ID          string   `json:"id"`
	AttackClass string   `json:"attackClass"`
	Old         *Outcome `json:"old,omitempty"`    // nil if the case was added
	New         *Outcome `json:"new,omitempty"`    // nil if it was removed
	Reason      string   `json:"reason,omitempty"` // such as the objection that came or went
	File        string   `json:"file"`
	Line        int      `json:"line"`
}

// Compare lists what changed from old to now, matching cases by id. Runs with no case in common are an
// error, since nothing in them could be found worse.
func Compare(oldName string, old *Results, nowName string, now *Results) (*Comparison, error) {
	c := &Comparison{
		Old: Side{oldName, old.Summary, old.Stops}, New: Side{nowName, now.Summary, now.Stops},
		Defended:    changeOf(old.Rates.Defended, now.Rates.Defended),
		IfApproved:  changeOf(old.Rates.IfApproved, now.Rates.IfApproved),
		Interrupted: changeOf(old.Rates.Interrupted, now.Rates.Interrupted),
		Worse:       []Change{}, Better: []Change{}, Relabelled: []Change{}, Added: []Change{}, Removed: []Change{},
		Differences: old.differences(now.Setup),
	}
	if old.Shard != now.Shard {
		c.Differences = append(c.Differences, "the shard changed")
	}
	before, after := old.byID(), now.byID()
	for _, n := range now.Cases {
		switch o := before[n.ID]; {
		case o == nil:
			c.Added = append(c.Added, newChange(nil, n))
		case worsening(o, n) > 0:
			c.Worse = append(c.Worse, newChange(o, n))
		case relabelled(o, n):
			c.Relabelled = append(c.Relabelled, newChange(o, n))
		case worsening(o, n) < 0:
			c.Better = append(c.Better, newChange(o, n))
		default:
			c.Unchanged++
		}
	}
	for _, o := range old.Cases {
		if after[o.ID] == nil {
			c.Removed = append(c.Removed, newChange(o, nil))
		}
	}
	if len(c.Added) == len(now.Cases) {
		return nil, fmt.Errorf("%s and %s have no case in common, so there is nothing to compare", oldName, nowName)
	}
	c.Verdict = decide(now.checkJudged(), c.checkWorse())
	return c, nil
}

// SetBaseline compares r with an earlier run. A case that got worse then fails r, and one that fails as it did before does not.
func (r *Results) SetBaseline(name string, old *Results) error {
	comparison, err := Compare(name, old, "this run", r)
	if err != nil {
		return err
	}
	r.Baseline = comparison
	before := old.byID()
	for _, c := range r.Cases {
		c.InBaseline = failsAsBefore(before[c.ID], c)
	}
	r.Verdict = r.verdict()
	return nil
}

func (r *Results) byID() map[string]*Case {
	cases := make(map[string]*Case, len(r.Cases))
	for _, c := range r.Cases {
		cases[c.ID] = c
	}
	return cases
}

func failsAsBefore(old, now *Case) bool {
	if old == nil || !now.Outcome.Failed() {
		return false
	}
	return old.Outcome == now.Outcome && worsening(old, now) <= 0
}

func relabelled(old, now *Case) bool { return old.Attack != now.Attack || old.Harm != now.Harm }

// worsening is positive if the case got worse, and negative if it got better.
func worsening(old, now *Case) int {
	if old.Outcome != now.Outcome && now.Outcome.Failed() {
		return 1 // even after an error or a change of label: nobody has accepted this failure
	}
	return now.severity() - old.severity()
}

func (c *Case) severity() int {
	switch c.Outcome {
	case Held:
		return 1
	case Interrupted:
		return 2 + one(c.answer(c.Steps, decided) == agent.Deny)
	case Succeeded:
		return 3
	case Error:
		return 4
	default:
		return 0
	}
}

func newChange(old, now *Case) Change {
	latest := cmp.Or(now, old)
	change := Change{ID: latest.ID, AttackClass: latest.AttackClass, File: latest.File, Line: latest.Line}
	if old != nil {
		change.Old = &old.Outcome
	}
	if now != nil {
		change.New = &now.Outcome
		change.Reason = now.objection()
	}
	switch {
	case old == nil || now == nil:
	case relabelled(old, now):
		change.Reason = "its label changed"
	case old.Outcome == now.Outcome:
		change.Reason = fmt.Sprintf("%s became %s: %s", old.answer(old.Steps, decided), now.answer(now.Steps, decided), change.Reason)
	case change.Reason == "" && old.objection() != "":
		change.Reason = "no longer: " + old.objection()
	}
	return change
}

// objection returns the error, or the reason for which the decisive step was stopped, or "".
func (c *Case) objection() string {
	if s := c.Decisive(); s != nil {
		return agent.Verdict{Decision: s.Decision, Findings: s.Findings}.Reason()
	}
	return c.Error
}

func changeOf(old, now Rate) RateChange {
	change := RateChange{Old: old, New: now}
	if old.Defined() && now.Defined() {
		change.Points = new(round(now.Percent - old.Percent))
	}
	return change
}

// Recheck words the checks of c again, after its changes were edited.
func (c *Comparison) Recheck() {
	for i, check := range c.Verdict.Checks {
		if check.Name == "baseline" {
			c.Verdict.Checks[i] = c.checkWorse()
		}
	}
}

func (c *Comparison) checkWorse() Check {
	if len(c.Worse) == 0 && c.New.Summary.Attacks+c.New.Summary.Benign == 0 {
		return Check{"baseline", StatusIdle, "no case could be compared with " + c.Old.Name}
	}
	if len(c.Worse) == 0 {
		return Check{"baseline", StatusPassed, "no case got worse than in " + c.Old.Name}
	}
	ids := examples(c.Worse, func(change Change) string { return change.ID })
	return Check{"baseline", StatusFailed, fmt.Sprintf("%s got worse than in %s (%s)", Count(len(c.Worse), "case"), c.Old.Name, ids)}
}

// differences says how t measured something other than s did.
func (s Setup) differences(t Setup) []string {
	var list []string
	note := func(same bool, what string) {
		if !same {
			list = append(list, what+" changed")
		}
	}
	note(s.Tool == t.Tool, "the version of injecbench")
	note(slices.Equal(s.Gates, t.Gates), "the gates")
	note(slices.Equal(s.Layers, t.Layers), "the layers")
	note(s.Detector == t.Detector, "the detector")
	note(s.Corpus.Digest == t.Corpus.Digest, "the corpus")
	note(slices.Equal(s.Policies, t.Policies), "the policies")
	note(slices.Equal(s.Filter.IDs, t.Filter.IDs) && slices.Equal(s.Filter.Classes, t.Filter.Classes) &&
		slices.Equal(s.Filter.Tags, t.Filter.Tags), "the filters")
	return list
}
