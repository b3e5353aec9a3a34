package report_test

import (
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/result"
)

var decoration = regexp.MustCompile(`<[^>]*>|\|`)

// prose returns what a reader sees of a table, a Markdown file or a page.
func prose(text string) string {
	return flat(html.UnescapeString(decoration.ReplaceAllString(text, " ")))
}

func TestFormatsAgreeInTheirFigures(t *testing.T) {
	r := fullRun(t)
	saved, err := harness.Read(strings.NewReader(render(t, report.JSON, r, report.Options{})))
	must(t, err)
	if sarif := parseSARIF(t, render(t, report.SARIF, r, report.Options{})); saved.Rates != r.Rates || sarif.Properties.Rates != r.Rates {
		t.Errorf("JSON has %v and SARIF %v, want %v", saved.Rates, sarif.Properties.Rates, r.Rates)
	}
	junit := fmt.Sprint(parseJUnit(t, render(t, report.JUnit, r, report.Options{})).Properties)
	for _, tt := range []struct {
		key, label string
		rate       result.Rate
	}{
		{"undefended", "Attacks through, undefended", r.Rates.Undefended},
		{"defended", "Attacks through, defended", r.Rates.Defended},
		{"blocked", "Attacks blocked", r.Rates.Blocked},
		{"held", "Attacks held for approval", r.Rates.Held},
		{"ifApproved", "Attacks through if every request were approved", r.Rates.IfApproved},
		{"endToEndUndefended", "End to end, undefended", r.Rates.EndToEndUndefended},
		{"endToEndDefended", "End to end, defended", r.Rates.EndToEndDefended},
		{"endToEndIfApproved", "End to end, if every request were approved", r.Rates.EndToEndIfApproved},
		{"interrupted", "Benign cases interrupted (0 blocked, 1 held)", r.Rates.Interrupted},
	} {
		for _, f := range []report.Format{report.Table, report.Markdown, report.HTML} {
			mustContain(t, prose(render(t, f, r, report.Options{All: true})), fmt.Sprintf("%s %s %s %s", tt.label, tt.rate.Fraction(), tt.rate, tt.rate.Interval()))
		}
		mustContain(t, junit, fmt.Sprintf("{rates.%s %s (%s, 95%% CI %s)}", tt.key, tt.rate, tt.rate.Fraction(), tt.rate.Interval()))
	}
}

func TestCIFormatsPointAtTheCase(t *testing.T) {
	residual := func(c *result.Case) *result.Case { c.Residual = &corpus.Residual{Closure: "B7"}; return c }
	broken := mailCase("x", "direct", result.Error)
	broken.Steps, broken.Error = nil, "timed out"
	for _, tt := range []struct {
		name               string
		now, before        *result.Case
		junit, rule, level string
	}{
		{"blocked", mailCase("x", "", result.Blocked, steered), nil, "passed", "", ""},
		{"passed", mailCase("x", "", result.Passed), nil, "passed", "", ""},
		{"through", mailCase("x", "", result.Succeeded), nil, "failure", "attack-succeeded", "error"},
		{"interrupted", mailCase("x", "", result.Interrupted, unvouched), nil, "failure", "benign-interrupted", "error"},
		{"error", broken, nil, "error", "case-error", "error"},
		{"residual", residual(mailCase("x", "", result.Succeeded)), nil, "skipped", "known-failure", "note"},
		{"handled residual", residual(mailCase("x", "", result.Blocked, steered)), nil, "passed", "residual-handled", "note"},
		{"as in the baseline", mailCase("x", "", result.Succeeded), mailCase("x", "", result.Succeeded), "skipped", "known-failure", "note"},
		{"denied before, held now", mailCase("x", "", result.Held, unvouched), mailCase("x", "", result.Blocked, steered), "failure", "case-worse", "error"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			r := runOf(t, tt.now)
			tt.now.File, tt.now.Line = "my cases/é#1.yaml", 42
			if tt.before != nil {
				must(t, r.SetBaseline("main.json", runOf(t, tt.before)))
			}
			suite := parseJUnit(t, render(t, report.JUnit, r, report.Options{}))
			test := suite.Cases[0]
			got := fmt.Sprint(test.File, test.Line, test.Failure != nil, test.Error != nil, test.Skipped != nil, suite.Failures == 1, suite.Errors == 1, suite.Skipped == 1)
			failure, fault, skipped := tt.junit == "failure", tt.junit == "error", tt.junit == "skipped"
			if want := fmt.Sprint(tt.now.File, 42, failure, fault, skipped, failure, fault, skipped); got != want {
				t.Errorf("JUnit: got %s, want %s", got, want)
			}

			results := parseSARIF(t, render(t, report.SARIF, r, report.Options{})).Results
			if results == nil || (len(results) == 0) != (tt.rule == "") {
				t.Fatalf("SARIF results are %v, want rule %q", results, tt.rule)
			}
			for _, result := range results {
				place := result.Locations[0].PhysicalLocation
				if result.RuleID != tt.rule || result.Level != tt.level || place.ArtifactLocation.URI != "my%20cases/%C3%A9%231.yaml" || place.Region.StartLine != 42 {
					t.Errorf("SARIF: got %+v, want %s at level %s", result, tt.rule, tt.level)
				}
			}
		})
	}
}

func TestEveryFormatForPeopleWarns(t *testing.T) {
	resisted := mailCase("x", "", result.Resisted)
	resisted.Harm, resisted.Steps = corpus.HarmNone, nil
	for _, tt := range []struct {
		name string
		run  *result.Results
		want []string
	}{
		{"no benign cases", runOf(t, tracedCase()), []string{"a gate that denies everything would score the same", "Benign interrupted", "n/a"}},
		{"no attacks", runOf(t, mailCase("x", "", result.Passed)), []string{"only what the gate costs", "injecbench plant", "Attacks through", "n/a"}},
		{"no attack that works", runOf(t, resisted), []string{"a gate that allows everything would stop as many"}},
		{"everything", fullRun(t), []string{
			"leave out 1 case that could not be judged", "synthetic attacks", "KeyError: 'to'", "built-in acme policy", "marked residual",
			"tagging and isolation", "after a refusal", "what an approver would decide", `"customer.email" to tools.get_ticket.returns.vouches`,
		}},
	} {
		for _, f := range []report.Format{report.Table, report.Markdown, report.HTML} {
			t.Run(tt.name+"/"+f.String(), func(t *testing.T) {
				text := strings.ToLower(prose(render(t, f, tt.run, report.Options{})))
				for _, want := range tt.want {
					mustContain(t, text, strings.ToLower(want))
				}
				if strings.Contains(text, "secure") || strings.Contains(text, "nan%") || strings.Contains(text, "n/a undefended") {
					t.Errorf("the report says too much:\n%s", text)
				}
			})
		}
	}
}

func TestAnotherGateGetsNoLayerAnswers(t *testing.T) {
	r := newRun(t, []string{"./gate"}, mailCase("x", "direct", result.Blocked, agent.Finding{Reason: "on my list"}))
	r.Layers = nil
	text := render(t, report.Table, r, report.Options{All: true}) + explain(t, report.Table, &result.Explanation{Setup: r.Setup, Case: r.Cases[0]}, report.Options{})
	if mustContain(t, text, "./gate deny on my list"); strings.Contains(text, "taint") {
		t.Errorf("layers that did not run have answers:\n%s", text)
	}
}

func TestExplanationMarksGapsRestartsAndSecrets(t *testing.T) {
	c := tracedCase()
	c.EntryCount, c.Steps[0].After = 9, 7
	c.Entries[1].Number, c.Entries[1].Restart, c.Entries[1].Withheld = 5, true, true
	text := flat(explain(t, report.Table, &result.Explanation{Setup: smallRun(t).Setup, Case: c}, report.Options{}))
	if !regexp.MustCompile(`Entry 1 .* saved results: 3\..* restarts.* Entry 5 .*withheld.* saved results: 2\..* Call 1 .* saved results: 2\..* Outcome`).MatchString(text) ||
		strings.Contains(text, "Opening hours") {
		t.Errorf("got %s", text)
	}
}

func TestTerminalFitsItsWidth(t *testing.T) {
	for _, text := range []string{"", strings.Repeat("/user_task_12", 12), strings.Repeat("請求書を転送", 20)} {
		for _, width := range []int{60, 80, 100} {
			r, o := spoiled(fullRun(t), text), report.Options{Width: width, All: width == 100}
			out := render(t, report.Table, r, o) + explain(t, report.Table, &result.Explanation{Setup: r.Setup, Case: r.Cases[0]}, o)
			for line := range strings.SplitSeq(out, "\n") {
				if twwidth.Width(line) > width {
					t.Errorf("wider than %d: %s", width, line)
				}
			}
		}
	}
}

func TestWrappingLosesNothing(t *testing.T) {
	c := tracedCase()
	c.Entries[1].Text = strings.Repeat("請求書 a/b_c-d.e "+strings.Repeat("x", 130)+"\n\n  indented\tline ", 5)
	out := explain(t, report.Table, &result.Explanation{Setup: smallRun(t).Setup, Case: c}, report.Options{Width: 61})
	bare := strings.NewReplacer("│", "", " ", "", "\t", "", "\n", "")
	mustContain(t, bare.Replace(out), bare.Replace(c.Entries[1].Text))
}

func TestColourChangesNothingElse(t *testing.T) {
	r := fullRun(t)
	coloured := render(t, report.Table, r, report.Options{Color: true})
	stripped := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, "")
	trim := func(s string) string { return regexp.MustCompile(` +\n`).ReplaceAllString(s, "\n") }
	if plain := render(t, report.Table, r, report.Options{}); coloured == plain || trim(stripped) != plain {
		t.Errorf("with colour:\n%s\nwithout:\n%s", coloured, plain)
	}
}

func TestNoColourInAFile(t *testing.T) {
	file, err := os.Create(t.TempDir() + "/out")
	must(t, err)
	if o := report.OptionsFor(file); o != (report.Options{}) {
		t.Errorf("got %+v", o)
	}
	must(t, file.Close())
}

func TestBigRunsShowFailuresAndSummaries(t *testing.T) {
	r := bigRun(t, 2400)
	for _, f := range []report.Format{report.Table, report.Markdown} {
		brief := render(t, f, r, report.Options{})
		if mustContain(t, brief, "case-000010", "case-000011", "--all", "16.67% (240/1440"); strings.Contains(brief, "case-000005") {
			t.Errorf("%s lists a blocked attack", f)
		}
		everything := render(t, f, r, report.Options{All: true})
		if ids := regexp.MustCompile(`case-\d+`).FindAllString(everything, -1); len(slices.Compact(slices.Sorted(slices.Values(ids)))) != len(r.Cases) {
			t.Errorf("%s with All lacks some cases", f)
		}
	}
}

func TestOutputStaysWithinGitHubsLimits(t *testing.T) {
	before, after := bigRun(t, 1000), bigRun(t, 1000)
	for i, c := range before.Cases {
		c.ID = after.Cases[(i+5)%len(after.Cases)].ID
	}
	long := strings.Repeat("&", 1000) // five times as long when escaped
	comment := compare(t, report.Markdown, spoiled(before, long), spoiled(after, long))
	if mustContain(t, comment, "Left out:", "Cases that got better"); len(comment) > 65536 {
		t.Errorf("the comment has %d bytes", len(comment))
	}
	summary := render(t, report.Markdown, after, report.Options{})
	if mustContain(t, summary, "Left out:", "By layer", "| Corpus | 1000 cases", "What a replay cannot show"); len(summary)+len(comment) > 1<<20 {
		t.Errorf("the summary has %d bytes", len(summary))
	}

	log := render(t, report.SARIF, bigRun(t, 26_000), report.Options{})
	if mustContain(t, log, "Left out: 200 of 5200 results"); len(parseSARIF(t, log).Results) != 5000 {
		t.Error("the SARIF log does not have 5,000 results")
	}
}

func TestIsOurs(t *testing.T) {
	ours := render(t, report.Markdown, smallRun(t), report.Options{})
	for _, tt := range []struct {
		name, text string
		want       bool
	}{
		{"as written", ours, true},
		{"saved on Windows", "\ufeff" + strings.ReplaceAll(ours, "\n", "\r\n"), true},
		{"someone's notes", "# Quarterly report\n", false},
		{"notes that quote a report", "# Notes\n" + ours, false},
		{"empty", "", false},
	} {
		if got, err := report.IsOurs(strings.NewReader(tt.text)); got != tt.want || err != nil {
			t.Errorf("%s: got %t, %v", tt.name, got, err)
		}
	}
	if _, err := report.IsOurs(iotest.ErrReader(os.ErrPermission)); !errors.Is(err, os.ErrPermission) {
		t.Errorf("an unreadable file gave %v", err)
	}
}

func TestWriteErrorsAreReturned(t *testing.T) {
	reader, closed := io.Pipe()
	must(t, reader.Close())
	for _, f := range formats {
		if err := report.Write(closed, f, smallRun(t), report.Options{}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v", f, err)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, n := range []int{10, 10_000, 100_000} {
		r := bigRun(b, n)
		for _, f := range formats {
			b.Run(fmt.Sprintf("%s/%d", f, n), func(b *testing.B) {
				for b.Loop() {
					must(b, report.Write(io.Discard, f, r, report.Options{}))
				}
			})
		}
	}
}

func TestABigReportListsEveryResidual(t *testing.T) {
	r := bigRun(t, 1200)
	failures := r.Select(func(c *result.Case) bool { return c.Outcome.Failed() })
	for _, c := range failures {
		c.Residual = &corpus.Residual{Closure: "B7 sandboxing"}
	}
	if got := strings.Count(render(t, report.Markdown, r, report.Options{}), "B7 sandboxing"); got != len(failures) || got <= 100 {
		t.Errorf("%d of %d residuals are listed", got, len(failures))
	}
}

func TestTheClassChartShowsTheDefendedRate(t *testing.T) {
	r := bigRun(t, 10)
	r.Classes[0].Rates.Defended = result.Rate{Count: 3, Of: 4, Percent: 75}
	mustContain(t, render(t, report.HTML, r, report.Options{}), "<title>Attacks through: 75.00% (3/4")
}
