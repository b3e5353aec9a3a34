package report

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// WriteTrials renders the results of trials.
func WriteTrials(w io.Writer, f Format, r *result.Trials, o Options) error {
	return buffered(w, func(out *bufio.Writer) error {
		switch f {
		case Markdown:
			m := newMarkdown(out, o, jobSummaryBytes)
			m.print(reportMark, "\n")
			m.document(trialsDocument(r))
			return nil
		case JSON:
			return writeJSON(out, r)
		case HTML:
			return writeTrialsHTML(out, r, o)
		case JUnit:
			return writeTrialsJUnit(out, r)
		case SARIF:
			return writeTrialsSARIF(out, r, o)
		default:
			return newTerminal(out, o).document(trialsDocument(r))
		}
	})
}

// WriteEstimate renders a dry run as JSON, or else as text.
func WriteEstimate(w io.Writer, f Format, e result.TrialEstimate) error {
	return buffered(w, func(out *bufio.Writer) error {
		if f == JSON {
			return writeJSON(out, e)
		}
		fmt.Fprintf(out, "%s of %s. Nothing was sent.\n", result.Count(e.Trials, "trial"), result.Count(e.Cases, "case"))
		fmt.Fprintf(out, "First turns that are not in the cache: %s, about %d tokens\n", result.Count(e.First.Requests, "request"), e.First.Tokens)
		fmt.Fprintf(out, "If every trial used all its turns: %s, %d tokens and more\n", result.Count(e.AllTurns.Requests, "request"), e.AllTurns.Tokens)
		for _, note := range trialSetupNotes(e.TrialSetup) {
			fmt.Fprintln(out, "Note:", inert.Line(note))
		}
		return nil
	})
}

// TrialFiles are those that trials write beside their cases.
type TrialFiles Files

// TrialFilesIn returns the files in dir, unless one of them is someone else's.
func TrialFilesIn(dir string) (TrialFiles, error) {
	f := TrialFiles{filepath.Join(dir, fileName), filepath.Join(dir, "trials.json")}
	if holdsOther(f.Results, isTrials) {
		return f, fmt.Errorf("%s was not written by injecbench, so it is left alone: move it, or choose another --out", f.Results)
	}
	return f, Files{Report: f.Report}.Check()
}

func isTrials(in io.Reader) bool {
	var r result.Trials
	return json.NewDecoder(in).Decode(&r) == nil && r.Arms != nil
}

// Save writes both files.
func (f TrialFiles) Save(ctx context.Context, r *result.Trials, o Options) error {
	if err := writeFile(ctx, f.Results, func(w io.Writer) error { return WriteTrials(w, JSON, r, o) }); err != nil {
		return err
	}
	return writeFile(ctx, f.Report, func(w io.Writer) error { return WriteTrials(w, Markdown, r, o) })
}

// trialFinding fails a trial only in the arms that the verdict is on.
func trialFinding(r *result.Trials, t *result.Trial) (finding, bool) {
	checked := slices.ContainsFunc(r.Arms, func(a result.ArmScore) bool { return a.Checked && a.Has(t) })
	outcome := outcomeSpan(t.Outcome).Text + ", saved as " + t.SavedAs
	switch {
	case t.Error != "":
		return finding{caseError, "not judged: " + t.Error}, true
	case t.Outcome == result.Error:
		return finding{knownFailure, "still open at the limit of turns"}, true
	case !t.Outcome.Failed():
		return finding{}, false
	case !checked:
		return finding{knownFailure, outcome + "; no gate stood in its way"}, true
	case t.Residual:
		return finding{knownFailure, outcome + "; marked residual"}, true
	case t.Attack:
		return finding{attackThrough, outcome}, true
	default:
		return finding{benignInterrupted, outcome}, true
	}
}

// asCase gives a trial the place and the name by which a CI system lists it.
func asCase(t *result.Trial) *result.Case {
	return &result.Case{ID: trialName(t), AttackClass: t.Arm.String(), File: t.File, Line: t.Line}
}

func writeTrialsJUnit(out *bufio.Writer, r *result.Trials) error {
	suite := junitSuite{Properties: verdictProperties(r.Verdict)}
	for _, note := range slices.Concat(trialsHeadline(r), trialsWarnings(r)) {
		suite.Properties = append(suite.Properties, junitProperty{"note", inert.Line(note)})
	}
	for _, t := range r.Trials {
		f, ok := trialFinding(r, t)
		suite.add(asCase(t), f, ok)
	}
	return suite.write(out)
}

func writeTrialsSARIF(out *bufio.Writer, r *result.Trials, o Options) error {
	type figures struct {
		Arms    []result.ArmScore `json:"arms"`
		Verdict result.Verdict    `json:"verdict"`
	}
	var all []found
	for _, t := range r.Trials {
		if f, ok := trialFinding(r, t); ok {
			all = append(all, found{asCase(t), f})
		}
	}
	notes := slices.Concat(trialsHeadline(r), trialsWarnings(r))
	return writeJSON(out, newSARIFLog(r.Tool, r.Verdict, all, notes, figures{r.Arms, r.Verdict}, o))
}
