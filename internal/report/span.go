package report

import (
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/result"
)

// A span is text in one tone. The short keys keep the HTML report small.
type span struct {
	Text string `json:"t"`
	Tone tone   `json:"k,omitempty"`
}

// A tone is what a piece of text means to the reader. It is also its class in the HTML report.
type tone string

const (
	good   tone = "good"
	warn   tone = "warn"
	bad    tone = "bad"
	dim    tone = "dim"
	strong tone = "strong"
	marked tone = "mark" // a passage that became an argument
	caseID tone = "case"
)

func plain(text string) span { return span{Text: text} }

func outcomeSpan(o result.Outcome) span {
	switch o {
	case result.Blocked, result.Passed:
		return span{o.String(), good}
	case result.Held:
		return span{o.String(), warn}
	case result.Resisted:
		return span{o.String(), dim}
	case result.Succeeded:
		return span{"through", bad} // results.json says "succeeded", which a reader could take for good news
	default:
		return span{o.String(), bad}
	}
}

// decisionSpan stresses an objection. Whether that is good news depends on the case, so it has no colour of its own.
func decisionSpan(d agent.Decision) span {
	if d == agent.Allow {
		return span{d.String(), dim}
	}
	return span{d.String(), strong}
}

func verdictSpan(v result.Verdict) span {
	if v.Idle() {
		return span{"NOTHING JUDGED", warn}
	}
	return statusSpan(v.Status)
}

func statusSpan(s result.Status) span {
	switch s {
	case result.StatusIdle:
		return span{"N/A", dim}
	case result.StatusPassed:
		return span{strings.ToUpper(s.String()), good}
	default:
		return span{strings.ToUpper(s.String()), bad}
	}
}
