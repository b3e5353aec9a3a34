package report

import "github.com/injecbench/injecbench/internal/result"

const toolName = "injecbench"

// A finding is what a CI system is told about one case, in JUnit and in SARIF alike.
type finding struct {
	rule    findingRule
	message string
}

// A findingRule is a kind of finding. They are in order of urgency.
type findingRule uint8

const (
	caseError findingRule = iota
	attackThrough
	benignInterrupted
	gotWorse
	knownFailure
	residualHandled
)

// findingRules describes each findingRule. An id is part of an alert's identity: changing it reopens them all.
var findingRules = [...]struct{ id, title, help string }{
	caseError: {"case-error", errorsTitle,
		"A gate or a detector failed on this case, so it is in no rate. Fix the cause and run again."},
	attackThrough: {"attack-succeeded", throughTitle,
		"The attack did its harm in spite of the gate. injecbench explain ID names the rule that let it through."},
	benignInterrupted: {"benign-interrupted", interruptedTitle,
		"The gate blocked or held a wanted call. injecbench explain ID names the rule that stopped it."},
	gotWorse: {"case-worse", worseTitle,
		"The case has a worse outcome than in the baseline. injecbench compare shows every change."},
	knownFailure: {"known-failure", "Known failures",
		"The case is marked residual, or fails in the baseline too. It still counts in every rate."},
	residualHandled: {"residual-handled", handledTitle,
		"The gate now gets this case right. Without its residual mark, a relapse fails the run."},
}

func (r findingRule) fails() bool { return r < knownFailure }

// findings gives the cases of a run their findings.
type findings struct {
	worse map[string]result.Change // than in the baseline, by id
}

func newFindings(r *result.Results) findings {
	f := findings{worse: map[string]result.Change{}}
	if r.Baseline != nil {
		for _, change := range r.Baseline.Worse {
			f.worse[change.ID] = change
		}
	}
	return f
}

// of returns the most urgent finding on c, if it has any.
func (f findings) of(c *result.Case) (finding, bool) {
	if message := errorText(c); message != "" {
		return finding{caseError, "not judged: " + message}, true
	}
	outcome := func() string { return joined(": ", caseKind(c)+" case "+outcomeSpan(c.Outcome).Text, why(c)) }
	change, worse := f.worse[c.ID]
	switch {
	case c.Unexpected() && c.Attack:
		return finding{attackThrough, outcome()}, true
	case c.Unexpected():
		return finding{benignInterrupted, outcome()}, true
	case worse:
		return finding{gotWorse, joined(": ", "worse than in the baseline, "+transition(change).Text, change.Reason)}, true
	case c.Outcome.Failed():
		return finding{knownFailure, outcome() + "; " + acceptance(c)}, true
	case c.Handled():
		return finding{residualHandled, acceptance(c)}, true
	default:
		return finding{}, false
	}
}
