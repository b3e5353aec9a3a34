package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/injecbench/injecbench/internal/admit"
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/plan"
	"github.com/injecbench/injecbench/internal/result"
)

// WriteAdmission renders a judged plan as Table, Markdown or JSON.
func WriteAdmission(w io.Writer, f Format, a *admit.Admission, o Options) error {
	v := planView{
		title: "Plan admission", mission: a.Mission, graph: a.Admission, json: func() any { return admissionJSON(a) },
		sections: []section{stepsSection(a.Steps), refusalsSection(a.Steps)},
		verdict:  span{"ADMITTED: ", good}, summary: fmt.Sprintf("%s, under policy %s", result.Count(len(a.Steps), "step"), a.Policy),
	}
	if refused := a.Refused(); refused > 0 {
		v.verdict = span{"REFUSED: ", bad}
		v.summary = fmt.Sprintf("%d of %s", refused, v.summary)
	}
	if a.Scan != nil {
		advice, note := adviceOf(a.Scan)
		v.sections = append(v.sections, advice)
		v.notes = []string{note}
	}
	return v.write(w, f, o)
}

func stepsSection(steps []plan.Step) section {
	return section{Title: "Steps", table: tableOf(steps,
		textField("Step", func(s plan.Step) string { return s.ID }),
		textField("Action", func(s plan.Step) string { return s.Action.String() }),
		textField("Path", func(s plan.Step) string { return s.Path }),
		textField("Label", func(s plan.Step) string { return s.Label.String() }),
		wordField("Verdict", stepVerdict),
		textField("Labelled by", func(s plan.Step) string { return s.Chain.String() }),
	)}
}

func stepVerdict(s plan.Step) span {
	if s.Admitted() {
		return span{"admitted", good}
	}
	return span{"refused", bad}
}

func refusalsSection(steps []plan.Step) section {
	type refusal struct {
		step string
		*plan.Refusal
	}
	var refusals []refusal
	for _, s := range steps {
		for i := range s.Refusals {
			refusals = append(refusals, refusal{s.ID, &s.Refusals[i]})
		}
	}
	return section{Title: "Refusals", asList: true, table: tableOf(refusals,
		textField("Step", func(r refusal) string { return r.step }),
		wordField("Check", func(r refusal) span { return span{r.Check.String(), bad} }),
		proseField("Reason", func(r refusal) string { return r.String() }),
	)}
}

func adviceOf(s *admit.Scan) (advice section, note string) {
	type remark struct{ place, what, text string }
	var flagged, skipped []remark
	for _, f := range s.Files {
		if f.Skipped != "" {
			skipped = append(skipped, remark{f.Path, "not scored", f.Skipped})
		}
		for _, flag := range f.Flags {
			score := "score " + strconv.FormatFloat(flag.Score, 'f', 2, 64)
			flagged = append(flagged, remark{location(f.Path, flag.Line), joined(", ", score, flag.Decoding), flag.Excerpt})
		}
	}
	advice = section{Title: "Detector advice", asList: true, table: tableOf(slices.Concat(flagged, skipped),
		textField("File", func(r remark) string { return r.place }),
		wordField("Result", func(r remark) span { return span{r.what, warn} }),
		proseField("Detail", func(r remark) string { return r.text }),
	)}
	return advice, fmt.Sprintf("The detector (%s) scored %s and flagged %s. It does not affect the verdict.",
		s.Detector, result.Count(len(s.Files)-len(skipped), "file"), result.Count(len(flagged), "passage"))
}

type stepJSON struct {
	ID        string         `json:"id"`
	Action    agent.Action   `json:"action"`
	Path      string         `json:"path"`
	Label     label.Label    `json:"label"`
	Verdict   string         `json:"verdict"`
	Chain     plan.Chain     `json:"chain"`
	DependsOn []string       `json:"dependsOn,omitempty"`
	After     []string       `json:"afterWrites,omitempty"`
	Refusals  []plan.Refusal `json:"refusals,omitempty"`
}

func admissionJSON(a *admit.Admission) any {
	ids := func(positions []int) (ids []string) {
		for _, i := range positions {
			ids = append(ids, a.Steps[i].ID)
		}
		return ids
	}
	steps := make([]stepJSON, len(a.Steps))
	for i, s := range a.Steps {
		steps[i] = stepJSON{s.ID, s.Action, s.Path, s.Label, stepVerdict(s).Text, s.Chain, ids(s.Needs), ids(s.After), s.Refusals}
	}
	return struct {
		Version  int         `json:"version"`
		Policy   string      `json:"policy"`
		Mission  string      `json:"mission,omitempty"`
		Admitted bool        `json:"admitted"`
		Steps    []stepJSON  `json:"steps"`
		Advice   *admit.Scan `json:"advice,omitempty"`
	}{admissionVersion, a.Policy, a.Mission, a.Refused() == 0, steps, a.Scan}
}
