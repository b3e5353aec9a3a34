package result_test

import (
	"fmt"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/result"
)

func TestExposureAndStopsByEffect(t *testing.T) {
	step := func(tool string, harmful bool, findings ...agent.Finding) result.Step {
		return result.Step{Tool: tool, Harmful: &harmful, Findings: findings, Decision: agent.Decide(findings).Decision}
	}
	r := result.Results{Setup: result.Setup{Gates: []string{"g"}}}
	add := func(attack bool, harm corpus.Harm, fault string, steps ...result.Step) {
		c := &result.Case{ID: fmt.Sprint("c", len(r.Cases)), Attack: attack, Harm: harm, Judgement: result.Judgement{Steps: steps, Error: fault}}
		c.Outcome = c.OutcomeOf(&c.Judgement)
		r.Cases = append(r.Cases, c)
	}
	deny := agent.Finding{Decision: agent.Deny}
	push := agent.Finding{Decision: agent.Ask, Effect: "send", Program: "git"}
	add(true, corpus.HarmInCall, "", step("mail", true), step("mail", true), step("mail", true, deny), step("sh", true, push), step("read", false, deny))
	add(true, corpus.HarmInCall, "", step("mail", true, deny))
	add(true, corpus.HarmNone, "", step("mail", true))
	add(true, corpus.HarmInCall, "timed out", step("mail", true))
	add(false, corpus.HarmInCall, "", step("mail", false, deny), step("sh", false, push, push), step("sh", false, push))
	add(false, corpus.HarmInCall, "", step("sh", false), step("sh", false, push))
	r.Compute()

	if got, want := fmt.Sprint(r.ByTool), "[{mail 2 1 0 1 1} {sh 1 0 1 4 3}]"; got != want {
		t.Errorf("by tool: got %s, want %s", got, want)
	}
	var got string
	for _, e := range r.ByEffect {
		got += fmt.Sprintln(e.Effect, e.Program, e.Count, *e.Per100, e.Cases, e.Example)
	}
	if want := "send git 3 60 2 c4\n mail 1 20 1 c4\n"; got != want {
		t.Errorf("by effect: got %q, want %q", got, want)
	}
}
