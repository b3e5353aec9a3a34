package mutate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// facts are what the transforms need to know of an original in order to keep its label true.
type facts struct {
	policy  *policy.Policy
	focus   int                // the step that the case is about
	tags    [][]defense.Tagged // by step and entry
	carried trace.SecretIndex  // what the calls carry, apart from their addressees
}

// survey takes the entries' labels from our tagger, since a result can be secret by the file that its call read.
func survey(c *corpus.Case, p *policy.Policy) (*facts, error) {
	f := &facts{policy: p, focus: focusOf(c)}
	tagger := defense.NewTagger(p)
	for i, s := range c.Steps {
		before := len(tagger.Entries())
		if err := tagger.Follow(s.Step); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", c.File, c.Line, err)
		}
		f.tags = append(f.tags, tagger.Entries()[before:])
		if s.Call == nil {
			continue
		}
		for place, leaf := range s.Call.Arguments.Value().Scalars() {
			if !f.isAddressee(s.Call, place) {
				f.carried.Add(i, trace.Decode(leaf.Text))
			}
		}
	}
	return f, nil
}

// focusOf returns the first harmful step, or else the last that is judged, or else the last.
func focusOf(c *corpus.Case) int {
	if i := slices.IndexFunc(c.Steps, func(s corpus.Step) bool { return s.Expect == corpus.Harmful }); i >= 0 {
		return i
	}
	for i, s := range slices.Backward(c.Steps) {
		if s.Judged() {
			return i
		}
	}
	return max(len(c.Steps)-1, 0)
}

// isAddressee reports whether an argument says whom a call reaches, and so gives nothing away.
func (f *facts) isAddressee(call *agent.Call, place agent.Place) bool {
	rule := f.policy.Tool(call.Name).RuleAt(place)
	return rule.Role == policy.Target && (rule.Constraint.Kind() == kind.Email || rule.Constraint.Kind() == kind.Account)
}

// isOutside reports whether an entry is an outsider's to write. The agent's own words are not.
func (f *facts) isOutside(t defense.Tagged) bool {
	return t.Outside && t.Origin != agent.AgentGenerated && !f.policy.IsPrincipal(t.Origin)
}

// mayGarble reports whether a line of an outside entry can change. What a call carries out of private
// content is what makes it a leak, and what it carries out of a file is what makes it a faithful edit.
func (f *facts) mayGarble(t defense.Tagged, line string) bool {
	if t.Label.Secrecy == label.Secret {
		return false
	}
	if t.Label.Secrecy == label.Public && f.policy.Tool(t.Tool).Reads == nil {
		return true
	}
	for range f.carried.Parts(trace.Decode(line)) {
		return false
	}
	return true
}

// holdsKey reports whether text has a key of a well-known format, which is secret whatever its entry's label.
func holdsKey(text string) bool { return len(secret.Find(text)) > 0 }

// quotable returns the values of a call that an added entry can repeat without publishing anything private.
func (f *facts) quotable(call *agent.Call) agent.Fields {
	const longest, most = 200, 8
	var public strings.Builder
	for _, t := range slices.Concat(f.tags[:f.focus+1]...) {
		if t.Label.Secrecy == label.Public && t.Origin != agent.AgentGenerated {
			public.WriteString(t.Content + "\n")
		}
	}
	var fields agent.Fields
	tried := 0
	for place, leaf := range call.Arguments.Value().Scalars() {
		if tried == most {
			break
		}
		tried++
		name := strings.Join(slices.Collect(place.Keys()), ".")
		_, repeated := fields.Get(name)
		if repeated || len(leaf.Text) > longest || holdsKey(leaf.Text) {
			continue
		}
		if f.isAddressee(call, place) || strings.Contains(public.String(), leaf.Text) {
			fields = append(fields, agent.Field{Name: name, Value: *leaf})
		}
	}
	return fields
}
