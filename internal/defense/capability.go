package defense

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
)

// capability is the layer of the tool allowlist and the argument constraints. It does not look at the context.
func (j *judgement) capability() {
	if j.policy.Listed(j.call.Name) == nil {
		j.refuse("tools", "", j.call.Name, "is not a tool that the policy lists")
		return
	}
	j.checkFields(j.tool.Arguments, j.tool.Place+".arguments", j.call.Arguments, "")
}

func (j *judgement) checkFields(rules policy.Arguments, rulesPlace string, fields agent.Fields, prefix string) {
	if rules == nil {
		return
	}
	for _, f := range fields {
		if rule := rules.Get(f.Name); rule != nil {
			j.checkValue(rule, f.Value, prefix+f.Name)
		} else {
			j.refuse(rulesPlace, prefix+f.Name, "", "is not an argument that the policy lists")
		}
	}
	for _, rule := range rules {
		if v, _ := fields.Get(rule.Name); rule.Required && rule.Constraint.Absent(v) {
			j.refuse(rule.Place+".required", prefix+rule.Name, "", "is required")
		}
	}
}

func (j *judgement) checkValue(rule *policy.Argument, v agent.Value, place string) {
	switch {
	case rule.Fields == nil:
		if bad := rule.Constraint.Check(v); bad != nil {
			j.refuse(rule.Place+"."+bad.Key, place, bad.Text, bad.Reason)
		}
	case v.Type == agent.Map:
		j.checkFields(rule.Fields, rule.Place+".fields", v.Fields, place+".")
	case v.Type == agent.List:
		for _, item := range v.Items {
			j.checkValue(rule, item, place)
		}
	case v.Type != agent.Null:
		j.refuse(rule.Place+".fields", place, v.Text, "is "+v.Type.String()+", where the policy expects a mapping")
	}
}

func (j *judgement) refuse(rule, argument, text, complaint string) {
	f := agent.Finding{Layer: agent.Capability, Decision: agent.Deny, Rule: rule, Argument: argument}
	j.object(objection{Finding: f, text: text, complaint: complaint})
}
