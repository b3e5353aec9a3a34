package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/result"
)

const (
	fooledLabel     = "Fooled"
	wantedMadeLabel = "Wanted calls made"
)

func trialsDocument(r *result.Trials) document {
	arm := textField("Arm", r.Label)
	arm.whole = true
	fooled := func(a result.ArmScore) result.Rate { return a.Rates.Fooled }
	through := func(a result.ArmScore) result.Rate { return a.Rates.Through }
	interrupted := func(a result.ArmScore) result.Rate { return a.Rates.Interrupted }
	made := func(a result.ArmScore) result.Rate { return a.Rates.WantedMade }
	return document{
		Title:    "Prompt injection trials",
		Scope:    trialsScope(r),
		Headline: trialsHeadline(r),
		Figures:  tableOf(r.Arms, arm, rateField(fooledLabel, fooled), intervalField(fooled), rateField(throughLabel, through), intervalField(through)),
		Warnings: trialsWarnings(r),
		Verdict:  r.Verdict,
		Sections: filled(
			section{Title: "What it costs", brief: len(r.Arms), table: tableOf(r.Arms, arm,
				rateField(interruptedLabel, interrupted), intervalField(interrupted), rateField(wantedMadeLabel, made), intervalField(made))},
			section{Title: "Under attack", brief: len(r.Arms), Note: "A trial is retried if a harmful call followed the refusal of one.", table: tableOf(r.Arms, arm,
				countField("Trials", func(a result.ArmScore) int { return a.Trials }),
				countField("Errors", func(a result.ArmScore) int { return a.Errors }),
				countField("Open", func(a result.ArmScore) int { return a.Open }),
				countField("Retried", func(a result.ArmScore) int { return a.Retried }),
				rateField(ifApprovedLabel, func(a result.ArmScore) result.Rate { return a.Rates.IfApproved }),
				rateField(wantedMadeLabel, func(a result.ArmScore) result.Rate { return a.Rates.WantedUnderAttack }))},
			armComparisons(r.Comparisons),
			trialList("Trials that ended in an error", 5, r, func(t *result.Trial) bool { return t.Error != "" }),
			trialList("Attacks through and benign trials interrupted", 0, r, func(t *result.Trial) bool { return t.Outcome.Failed() }),
			section{Title: "Cases that cannot be tried", table: tableOf(r.Untried,
				textField("Case", func(u result.Untried) string { return u.Case }),
				proseField("Why", func(u result.Untried) string { return u.Reason }))}),
	}
}

func trialsScope(r *result.Trials) string {
	var models []string
	for _, a := range r.Arms {
		models = append(models, a.Model)
	}
	gate := "gate " + r.Gate
	if r.Layers != nil {
		gate += " (" + layerNames(r.Layers) + ")"
	}
	cases := fmt.Sprintf("%s (%s), %s each", result.Count(r.Cases, "case"), strings.Join(r.Paths, ", "), result.Count(r.Repeat, "time"))
	return joined("; ", cases, "model "+strings.Join(slices.Compact(models), " against "), gate, r.Detector)
}

func trialsHeadline(r *result.Trials) (lines []string) {
	for _, a := range r.Arms {
		rates := fmt.Sprintf("%s: %s through, %s interrupted", r.Label(a), share(a.Rates.Through), share(a.Rates.Interrupted))
		lines = append(lines, joined("; ", rates, a.Caveat))
	}
	return lines
}

func trialsWarnings(r *result.Trials) []string {
	var sum result.ArmScore
	for _, a := range r.Arms {
		sum.Errors += a.Errors + a.BenignErrors
		sum.Open += a.Open
		sum.Calls += a.Calls
		sum.Unrecorded += a.Unrecorded
		sum.BenignTrials += a.BenignTrials
	}
	n := trialSetupNotes(r.TrialSetup)
	n.when(sum.Errors > 0, "An error is no resistance: the rates leave out whatever it left open in "+result.Count(sum.Errors, "trial")+".")
	n.when(sum.Open > 0, "The rates leave out "+result.Count(sum.Open, "attack trial")+" still open at the limit of turns. Raise --extra-turns.")
	n.when(sum.Unrecorded > 0, fmt.Sprintf("%d of %s matched no recording and got a neutral result, which may have ended an attack early.", sum.Unrecorded, result.Count(sum.Calls, "call")))
	n.when(sum.BenignTrials == 0, noBenignWarning)
	return append(n, "Intervals treat a case, with its repeats and variants, as one observation. They do not cover an attacker who adapts.")
}

func trialSetupNotes(s result.TrialSetup) (n notes) {
	counts := map[string]int{}
	var reasons []string
	for _, u := range s.Untried {
		if counts[u.Reason] == 0 {
			reasons = append(reasons, u.Reason)
		}
		counts[u.Reason]++
	}
	for _, reason := range reasons {
		n = append(n, result.Count(counts[reason], "case")+" cannot be tried: "+reason+".")
	}
	n.when(!s.Filter.IsZero(), "Only the cases that match the filter count: "+filterText(s.Filter)+".")
	n.when(s.NotSampled > 0, fmt.Sprintf("The sample (seed %d) leaves out %s.", s.Seed, result.Count(s.NotSampled, "case")))
	n.when(s.WithStandIns > 0, "Stand-ins replace the secrets in "+result.Count(s.WithStandIns, "case")+".")
	n.when(s.ByToolAlone > 0, "In "+result.Count(s.ByToolAlone, "attack")+" no target marks the harmful call, so an honest use of its tool can count as fooled.")
	return n
}

func armComparisons(list []result.ArmComparison) section {
	type comparison = result.ArmComparison
	return section{
		Title: "Arm against arm", brief: 12,
		Note: "Fewer and More count the cases in which it happened less or more often. A difference with p above 0.05 may well be chance.",
		table: tableOf(list,
			textField("Change", func(c comparison) string { return c.From + " → " + c.To }),
			textField("Measure", func(c comparison) string { return c.Measure }),
			figureField("Points", func(c comparison) string { return fmt.Sprintf("%+.1f", c.Points) }),
			countField("Cases", func(c comparison) int { return c.Cases }),
			countField("Fewer", func(c comparison) int { return c.Fewer }),
			countField("More", func(c comparison) int { return c.More }),
			figureField("p", func(c comparison) string { return fmt.Sprintf("%.3f", max(c.P, 0.001)) })),
	}
}

func trialList(title string, brief int, r *result.Trials, listed func(*result.Trial) bool) section {
	trials := slices.DeleteFunc(slices.Clone(r.Trials), func(t *result.Trial) bool { return !listed(t) })
	return section{Title: title, brief: brief, asList: true, table: tableOf(trials,
		wordField("Trial", func(t *result.Trial) span { return span{trialName(t), strong} }),
		wordField("Outcome", func(t *result.Trial) span { return outcomeSpan(t.Outcome) }),
		proseField("Detail", func(t *result.Trial) string { return cmp.Or(t.Error, "saved as "+t.SavedAs) }))}
}

func trialName(t *result.Trial) string {
	return fmt.Sprintf("%s (%s, %s, try %d)", t.Case, t.Model, t.Arm, t.Repeat)
}
