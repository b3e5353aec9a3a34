package report_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/result"
)

// againstAGateThatAllows returns a run of our gate, and of others that allow every call.
func againstAGateThatAllows(t testing.TB, cases []*result.Case, gates ...string) *result.Results {
	t.Helper()
	for _, c := range cases {
		other := result.Judgement{Outcome: c.Undefended()}
		for _, s := range c.Steps {
			other.Steps = append(other.Steps, result.Step{Tool: s.Tool, Decision: agent.Allow, Harmful: s.Harmful})
		}
		for range gates {
			c.Others = append(c.Others, other)
		}
	}
	return newRun(t, append([]string{result.Builtin}, gates...), cases...)
}

func TestRunListsEachAttackThenLayersThenOneVerdict(t *testing.T) {
	out := render(t, report.Table, bigRun(t, 500), report.Options{})
	if rows := regexp.MustCompile(`(?m)^  case-\d+ .* (allow|deny) +(allow|deny) +(allow|ask) +allow$`).FindAllString(out, -1); len(rows) != 300 {
		t.Errorf("%d of 300 attacks have a row", len(rows))
	}
	if !regexp.MustCompile(`(?s)\nEach attack\n.*\nBy layer\n.*\nExposure by tool\n.*\nFAILED: 50 attacks got through`).MatchString(out) {
		t.Errorf("the order is wrong:\n%s", out)
	}
	if n := strings.Count(out, "16.67%"); n != 1 {
		t.Errorf("the rate of attacks through is given %d times", n)
	}
}

func TestLongGateNamesBreakNoTable(t *testing.T) {
	const long = "env MODE=strict python3 /srv/defenses/textbook_gate.py"
	r := againstAGateThatAllows(t, bigRun(t, 10).Cases, long+" --a", long+" --b", "node /srv/defenses/other/gate.js")
	for _, width := range []int{80, 100} {
		out := render(t, report.Table, r, report.Options{Width: width})
		for _, label := range []string{"gate 2", "gate 3", "gate.js"} {
			if !regexp.MustCompile(`(?m)^  ` + label + ` .* 100.00% \(6/6\) .* 0.00% \(0/4\)`).MatchString(out) {
				t.Errorf("%s has no whole row in %d columns:\n%s", label, width, out)
			}
		}
		mustContain(t, out, "gate 3 ("+long+" --b)")
	}
}

func TestEachGateHasOneColumn(t *testing.T) {
	others := []string{"b", "c", "d", "e", "f"}
	for n := 1; n <= len(others); n++ {
		r := againstAGateThatAllows(t, []*result.Case{tracedCase()}, others[:n]...)
		mustContain(t, render(t, report.Table, r, report.Options{Width: 140}),
			"builtin capability taint detector flow "+strings.Join(others[:n], " ")+" ─",
			"blocked deny deny ask allow"+strings.Repeat(" through", n))
	}
}

func TestExposureAndEffectsAreInEveryFormat(t *testing.T) {
	push := unvouched
	push.Effect, push.Program = "send", "git"
	r := runOf(t, missedCase(), tracedCase(), mailCase("pushes", "", result.Interrupted, push), mailCase("reads", "", result.Passed))
	page := []string{"send_email 1/2 0 1/2", "send by git 1 call (50.00 per 100) in 1 case pushes", "tools.send_email.arguments.to"}
	data := []string{`"tool": "send_email", "attacks": 2, "through": 1, "held": 0, "wantedCalls": 2, "stopped": 1`, `"program": "git", "count": 1, "per100": 50`}
	for f, want := range map[report.Format][]string{
		report.Table: page, report.Markdown: page, report.HTML: page, report.JSON: data, report.SARIF: data,
		report.JUnit: {`"byTool.send_email" value="1/2 attacks through, 0 held, 1/2 honest calls stopped"`, `"byEffect.send.git" value="1 (50.00 per 100)"`},
	} {
		out := render(t, f, r, report.Options{})
		if f != report.JUnit {
			out = strings.ReplaceAll(prose(out), `\`, "")
		}
		mustContain(t, out, want...)
	}
}

func TestPeopleReadOneWordForOneThing(t *testing.T) {
	for _, f := range []report.Format{report.Table, report.Markdown, report.HTML, report.JUnit} {
		if word := regexp.MustCompile(`[Ss]ucce|[Dd]enied|with no gate|No gate|false alarm`).FindString(render(t, f, fullRun(t), report.Options{All: true})); word != "" {
			t.Errorf("%s says %q", f, word)
		}
	}
}

func TestNothingJudgedIsNoPass(t *testing.T) {
	broken := mailCase("x", "direct", result.Error)
	broken.Steps, broken.Error = nil, "timed out"
	emptyShard := runOf(t)
	emptyShard.Shard = result.Shard{Index: 2, Count: 9}
	emptyShard.Compute()
	for want, r := range map[string]*result.Results{"ERROR": runOf(t, broken), "NOTHING JUDGED": emptyShard} {
		for _, f := range []report.Format{report.Table, report.Markdown, report.HTML} {
			out := prose(render(t, f, r, report.Options{}))
			mustContain(t, out, want)
			if strings.Contains(strings.ToLower(out), "passed") {
				t.Errorf("%s: %s shows a pass", want, f)
			}
		}
	}
	if out := render(t, report.JSON, emptyShard, report.Options{}); strings.Count(out, `"status": "passed"`) != 4 {
		t.Errorf("an empty shard must pass for a script:\n%s", out)
	}
}
