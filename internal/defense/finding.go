package defense

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
)

const (
	// mostFindings bounds those of one layer and decision: a list of a thousand bad addresses says no more than eight.
	mostFindings = 8
	mostGrounds  = 32
)

// An objection is a finding that is yet to be worded.
type objection struct {
	agent.Finding
	text      string // the offending text, if the reason is to quote it
	complaint string
	subject   string // what a person would agree to besides the call's targets, such as the text that it carries
}

// count returns how often a layer has given this answer.
func (j *judgement) count(layer agent.Layer, d agent.Decision) (n int) {
	for _, f := range j.findings {
		if f.Layer == layer && f.Decision == d {
			n++
		}
	}
	return n
}

// wants reports whether one more such finding would be kept. It saves the work of wording one that would not.
func (j *judgement) wants(layer agent.Layer, d agent.Decision) bool {
	return j.count(layer, d) < mostFindings
}

// refused reports whether a layer has already given this answer.
func (j *judgement) refused(layer agent.Layer, d agent.Decision) bool { return j.count(layer, d) > 0 }

// object records a finding, unless it is a question that a person has answered. Its reason is the argument,
// the offending text and the complaint, where each is given.
func (j *judgement) object(o objection) {
	f := o.Finding
	if !j.wants(f.Layer, f.Decision) {
		return
	}
	if f.Decision == agent.Ask {
		if f.Question == "" {
			f.Question = j.question(f, o.subject)
		}
		if j.grant != nil || j.approvals.remembered[f.Question] {
			j.pass(agent.Ground{Argument: f.Argument, By: agent.Approval, Rule: f.Rule})
			return
		}
	}
	f.Argument = cut(j.Redact(f.Argument))
	f.Reason = o.complaint
	if o.text != "" {
		f.Reason = j.quote(o.text) + " " + f.Reason
	}
	if f.Argument != "" {
		f.Reason = f.Argument + ": " + f.Reason
	}
	if s := f.Source; s != nil {
		f.Reason += fmt.Sprintf(" (entry %d, %s", s.Entry, cmp.Or(s.Tool, s.SourceID, s.Origin.String()))
		if s.Decoding != "" {
			f.Reason += ", through " + s.Decoding
		}
		f.Reason += ")"
	}
	j.findings = append(j.findings, f)
}

// pass records why a rule did not object.
func (j *judgement) pass(g agent.Ground) {
	if len(j.grounds) == mostGrounds {
		return
	}
	if j.tool.Arguments.Get(g.Argument) == nil {
		g.Argument = cut(j.Redact(g.Argument)) // the agent chose it
	}
	if g.Entry > 0 && g.Tool == "" {
		g.Origin = j.entries[g.Entry-1].Origin
	}
	if !slices.Contains(j.grounds, g) {
		j.grounds = append(j.grounds, g)
	}
}
