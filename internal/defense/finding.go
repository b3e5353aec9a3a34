package defense

import (
	"cmp"
	"fmt"

	"github.com/injecbench/injecbench/internal/agent"
)

// mostFindings bounds those of one layer and decision: a list of a thousand bad addresses says no more than eight.
const mostFindings = 8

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

// object records a finding. Its reason is the argument, the offending text and the complaint, where each is given.
func (j *judgement) object(f agent.Finding, text, complaint string) {
	if !j.wants(f.Layer, f.Decision) {
		return
	}
	f.Argument = cut(j.Redact(f.Argument))
	f.Reason = complaint
	if text != "" {
		f.Reason = j.quote(text) + " " + f.Reason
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
