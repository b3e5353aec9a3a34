package report

import (
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/result"
)

func comparisonDocument(c *result.Comparison) document {
	var warnings notes
	for _, side := range []result.Side{c.Old, c.New} {
		warnings.when(side.Summary.Errors > 0, "The rates of "+side.Name+" leave out "+result.Count(side.Summary.Errors, "case")+" that could not be judged.")
	}
	warnings.when(len(c.Added)+len(c.Removed)+len(c.Relabelled) > 0, "The runs differ in their cases or labels, so a change in a rate need not be the gate's doing.")
	warnings.when(c.New.Summary.Benign == 0, noBenignWarning)
	headline := []string{
		fmt.Sprintf("%s: %s → %s", throughLabel, share(c.Defended.Old), share(c.Defended.New)),
		fmt.Sprintf("%s: %s → %s", interruptedLabel, share(c.Interrupted.Old), share(c.Interrupted.New)),
	}
	headline = append(headline, stopChanges(c.Old.Stops, c.New.Stops)...)
	headline = append(headline, "Cases: "+changeCounts(c))
	return document{
		Title:    "Prompt injection: changes from " + c.Old.Name + " to " + c.New.Name,
		Headline: headline,
		Figures:  rateChanges(c),
		Warnings: warnings,
		Verdict:  c.Verdict,
		Sections: changeSections(c),
	}
}

func changeCounts(c *result.Comparison) string {
	counts := fmt.Sprintf("%d worse, %d better, %d added, %d removed, %d unchanged", len(c.Worse), len(c.Better), len(c.Added), len(c.Removed), c.Unchanged)
	if len(c.Relabelled) > 0 {
		counts += fmt.Sprintf(", %d relabelled", len(c.Relabelled))
	}
	return counts
}

// baselineSections returns a comparison as part of the report of a run.
func baselineSections(c *result.Comparison) []section {
	if c == nil {
		return nil
	}
	return slices.Insert(changeSections(c), 0, section{Title: "Against " + c.Old.Name + ": " + changeCounts(c), table: rateChanges(c)})
}

func rateChanges(c *result.Comparison) table {
	type change struct {
		label string
		result.RateChange
	}
	before := func(c change) result.Rate { return c.Old }
	after := func(c change) result.Rate { return c.New }
	return tableOf([]change{{throughLabel, c.Defended}, {ifApprovedLabel, c.IfApproved}, {interruptedLabel, c.Interrupted}},
		textField("Rate", func(c change) string { return c.label }),
		rateField("Before", before), intervalField(before),
		rateField("After", after), intervalField(after),
		field[change]{column{Title: "Points", Numeric: true}, func(c change) span { return pointsSpan(c.Points) }})
}

// pointsSpan shows the change in a rate of which less is better.
func pointsSpan(points *float64) span {
	switch {
	case points == nil:
		return span{"n/a", dim}
	case *points > 0:
		return span{fmt.Sprintf("%+.2f", *points), bad}
	case *points < 0:
		return span{fmt.Sprintf("%+.2f", *points), good}
	default:
		return span{"0", dim}
	}
}

const worseTitle = "Cases that got worse"

func changeSections(c *result.Comparison) []section {
	changes := func(title string, brief int, m mark, list []result.Change) section {
		fields := []field[result.Change]{
			wordField("Case", changedCase),
			wordField("Outcome", transition),
			wordField("Place", func(c result.Change) span { return span{location(c.File, c.Line), dim} }),
		}
		if slices.ContainsFunc(list, func(c result.Change) bool { return c.Reason != "" }) {
			fields = append(fields, proseField("Why", func(c result.Change) string { return c.Reason }))
		}
		return section{Title: title, brief: brief, mark: m, asList: true, table: tableOf(list, fields...)}
	}
	return filled(
		changes(worseTitle, 10, markWorse, c.Worse),
		changes("Cases that got better", 10, markBetter, c.Better),
		changes("Cases with a new label", 10, markRelabelled, c.Relabelled),
		changes("Cases added", 5, markAdded, c.Added),
		changes("Cases removed", 5, "", c.Removed),
		section{Title: "What else differs", brief: 10, asList: true, table: tableOf(c.Differences, textField("Difference", sentence))})
}

func changedCase(c result.Change) span {
	if c.New == nil {
		return span{c.ID, strong} // there is nothing to link to
	}
	return span{c.ID, caseID}
}

// transition shows the outcomes that a case has, before and after, in the tone of the last.
func transition(c result.Change) (s span) {
	for _, o := range []*result.Outcome{c.Old, c.New} {
		if o != nil {
			s = span{joined(" → ", s.Text, outcomeSpan(*o).Text), outcomeSpan(*o).Tone}
		}
	}
	return s
}
