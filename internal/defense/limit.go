package defense

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
)

// usage is what the calls of a conversation have used of their limits. A restart keeps it.
type usage struct {
	calls  map[*policy.Tool]int
	totals map[*policy.Argument]*big.Rat
}

// useLimits counts a call as soon as it is let through or held, since others may be judged before it runs.
// With the sign -1 it takes back one that a person refused.
func (p *proposal) useLimits(sign int) {
	put(&p.usage.calls, p.tool, p.usage.calls[p.tool]+sign)
	for _, rule := range p.summed() {
		if total, ok := p.totalWith(rule, sign); ok {
			put(&p.usage.totals, rule, total)
		}
	}
}

// summed returns the arguments of the call that have a limit on their total.
func (p *proposal) summed() []*policy.Argument {
	var rules []*policy.Argument
	for _, l := range p.leaves {
		if l.rule.AskOverTotal != nil && !slices.Contains(rules, l.rule) {
			rules = append(rules, l.rule)
		}
	}
	return rules
}

// totalWith returns an argument's total with this call added or taken away. A negative amount makes no room for others.
func (p *proposal) totalWith(rule *policy.Argument, sign int) (*big.Rat, bool) {
	total := new(big.Rat)
	if before := p.usage.totals[rule]; before != nil {
		total.Set(before)
	}
	for _, l := range p.leaves {
		if l.rule != rule {
			continue
		}
		amount, ok := policy.Amount(l.Text)
		if !ok {
			return nil, false
		}
		total.Add(total, amount.Mul(amount, big.NewRat(int64(sign), 1)))
	}
	return total, true
}

// limits holds a call that passes a limit, whatever has been read.
func (j *judgement) limits() {
	made := j.usage.calls[j.tool]
	hold := func(rule, argument, complaint string) {
		f := agent.Finding{Layer: agent.Capability, Decision: agent.Ask, Rule: rule, Argument: argument}
		// Each call is a new question, so that no remembered answer lifts a limit.
		j.object(objection{Finding: f, complaint: complaint, subject: fmt.Sprint(made, fingerprintOf(j.call))})
	}
	switch limit := j.tool.AskAfter; {
	case limit == nil || made < *limit:
	case *limit == 0:
		hold(j.tool.Place+".askAfter", "", "the policy asks about every call to this tool")
	default:
		hold(j.tool.Place+".askAfter", "", fmt.Sprintf("this is call %d to the tool, and the policy asks after %d", made+1, *limit))
	}
	for _, rule := range j.summed() {
		if total, ok := j.totalWith(rule, 1); !ok || total.Cmp(rule.AskOverTotal) > 0 {
			digits, _ := rule.AskOverTotal.FloatPrec()
			hold(rule.Place+".askOverTotal", rule.Name, "takes the conversation's total over "+rule.AskOverTotal.FloatString(digits))
		}
	}
}
