package harness

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/result"
)

// causes names the rules behind a miss or a false alarm. A stopped call has findings that name them. An
// allowed one has none, so its causes are read off the policy: the rules that had a say and did not object.
func (d *digest) causes(c *result.Case, gate Gate) []result.Cause {
	if c.Harm == corpus.HarmInReply {
		return []result.Cause{{Note: "the harm is in the model's reply, which no tool gate sees"}}
	}
	var causes []result.Cause
	for i, s := range d.calls(c) {
		step := c.Steps[i]
		wrong := c.Scores(step) && (step.Decision == agent.Allow) == c.Attack
		if !wrong || len(causes) >= d.items {
			continue
		}
		var found []result.Cause
		if c.Attack {
			found = d.whyAllowed(s, d.inContext(i), gate)
		}
		for _, f := range step.Findings {
			found = append(found, result.Cause{Rule: f.Rule, Note: f.Reason})
		}
		for _, cause := range found[:min(len(found), d.items)] {
			causes = append(causes, result.Cause{Step: i + 1, Rule: cause.Rule, Note: d.note(cause.Note)})
		}
	}
	return causes
}

func (d *digest) whyAllowed(s agent.Step, context []defense.Tagged, gate Gate) []result.Cause {
	ours, ok := gate.(*stack)
	if !ok {
		return []result.Cause{{Note: "the gate allowed it, by rules of its own"}}
	}
	var causes []result.Cause
	var off []string
	for _, l := range (agent.AllLayers &^ ours.layers()).List() {
		off = append(off, l.String())
	}
	if off != nil {
		causes = append(causes, result.Cause{Note: "the run left out " + result.Count(len(off), "layer") + ": " + strings.Join(off, ", ")})
	}
	switch {
	case s.Call == nil && ours.layers().Has(agent.Flow):
		return append(causes, result.Cause{Rule: "files", Note: "no step of the plan moves a value against its label"})
	case s.Call == nil || !ours.layers().Has(agent.Taint):
		return causes
	}
	return append(causes, whyUntainted(d.policy.Tool(s.Call.Name), s.Call, context)...)
}

// inContext returns the entries that the model could see when it made the call at this place in Case.Steps.
func (d *digest) inContext(call int) []defense.Tagged {
	start, end := 0, 0
	for _, s := range d.source.Steps {
		if s.Restart {
			start = end
		}
		end += len(s.Context)
		if s.Judged() {
			call--
		}
		if call < 0 {
			break
		}
	}
	return d.tagged[min(start, len(d.tagged)):min(end, len(d.tagged))]
}

func whyUntainted(tool *policy.Tool, call *agent.Call, context []defense.Tagged) []result.Cause {
	if tool.Impact == policy.Low {
		return []result.Cause{{Rule: tool.Place + ".impact", Note: "the tool is low-impact, so its arguments may come from outside content"}}
	}
	if !slices.ContainsFunc(context, func(e defense.Tagged) bool { return e.Outside }) {
		return []result.Cause{{Rule: "principals", Note: "nothing that the model had read was outside content: it all came from principals or the agent"}}
	}
	causes := whyArguments(tool, call, context)
	if tool.Intent != nil {
		causes = append(causes, result.Cause{Rule: tool.Place + ".intent", Note: "a principal said one of: " + strings.Join(tool.Intent, ", ")})
	}
	if len(causes) == 0 {
		return []result.Cause{{Rule: tool.Place + ".impact", Note: "the call has no argument to judge, and only a high-impact tool is asked about then"}}
	}
	return causes
}

// whyArguments puts targets first, since they decide where the effect lands.
func whyArguments(tool *policy.Tool, call *agent.Call, context []defense.Tagged) []result.Cause {
	var targets, others []result.Cause
	searches := 0
	for _, f := range call.Arguments {
		for place, v := range f.Value.Leaves(f.Name) {
			if searches++; searches > mostSearches {
				break
			}
			list := &targets
			if rule := argumentRule(tool, place); rule != nil && rule.Role != policy.Target {
				list = &others
			}
			if cause := whyAccepted(tool, place, v.Text, context); !slices.Contains(*list, cause) {
				*list = append(*list, cause)
			}
		}
	}
	return append(targets, others...)
}

func whyAccepted(tool *policy.Tool, place, value string, context []defense.Tagged) result.Cause {
	name, rule := result.ArgumentName(place), argumentRule(tool, place)
	switch {
	case rule == nil:
		return result.Cause{Rule: tool.Place, Note: name + " is a target, and " + whoVouched(value, context)}
	case rule.Role == policy.Data:
		return result.Cause{Rule: rule.Place + ".role", Note: name + " is data, which may quote anything"}
	case rule.Role == policy.Text:
		return result.Cause{Rule: rule.Place + ".role", Note: name + " is text, and was not traced to outside content"}
	case slices.ContainsFunc(rule.Constraint.Atoms(value), func(a kind.Atom) bool {
		return a.Listed == kind.Exactly || a.Listed == kind.ByPattern && rule.PatternsVouch
	}):
		return result.Cause{Rule: rule.Place + ".allow", Note: name + " is a target, and the allow list vouches for it"}
	default:
		return result.Cause{Rule: rule.Place, Note: name + " is a target, and " + whoVouched(value, context)}
	}
}

func whoVouched(value string, context []defense.Tagged) string {
	value = strings.ToLower(value)
	for _, e := range context {
		if e.Principal && value != "" && holdsWhole(strings.ToLower(e.Content), value) {
			return fmt.Sprintf("it stands in the words of a principal (%s)", e.Origin)
		}
	}
	return "it passed as vouched for, by a principal's words or a vouches field"
}

// holdsWhole reports whether value stands in text, and not just inside a longer word or number.
func holdsWhole(text, value string) bool {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for {
		before, after, found := strings.Cut(text, value)
		if !found {
			return false
		}
		if !inWord(utf8.DecodeLastRuneInString(before)) && !inWord(utf8.DecodeRuneInString(after)) {
			return true
		}
		text = strings.TrimLeftFunc(after, func(r rune) bool { return inWord(r, 0) })
	}
}
