package result

import (
	"cmp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
)

// An interruptionTally counts each case once, however many of its calls were stopped at the same place.
type interruptionTally struct {
	Interruption
	layers agent.LayerSet
	last   *Case
	fields map[Suggestion]map[*Case]bool
}

func groupInterruptions(cases []*Case, policies [][]Policy) []Interruption {
	firstName := map[string]string{}
	for _, copies := range policies {
		for _, p := range copies {
			firstName[p.Name] = copies[0].Name
		}
	}
	type place struct{ policy, tool, argument string }
	var tallies []*interruptionTally
	byPlace := map[place]*interruptionTally{}
	for _, c := range cases {
		for _, s := range c.Steps {
			if c.Outcome != Interrupted || !s.IsWanted() {
				continue
			}
			for _, f := range s.Findings {
				at := place{firstName[c.Policy], s.Name(), argumentName(f.Argument)}
				if byPlace[at] == nil {
					first := Interruption{Policy: at.policy, Tool: at.tool, Argument: at.argument, Example: c.ID, Reason: f.Reason}
					byPlace[at] = &interruptionTally{Interruption: first, fields: map[Suggestion]map[*Case]bool{}}
					tallies = append(tallies, byPlace[at])
				}
				byPlace[at].add(c, s, f)
			}
		}
	}
	var groups []Interruption
	for _, t := range tallies {
		groups = append(groups, t.result())
	}
	slices.SortStableFunc(groups, func(a, b Interruption) int { return b.Cases - a.Cases })
	return groups
}

func (t *interruptionTally) add(c *Case, s Step, f agent.Finding) {
	t.Cases += one(t.last != c)
	t.last = c
	t.layers = t.layers.With(f.Layer)
	for _, v := range s.Vouchers {
		if field := (Suggestion{Tool: v.Tool, Field: v.Field}); v.Argument == f.Argument {
			if t.fields[field] == nil {
				t.fields[field] = map[*Case]bool{}
			}
			t.fields[field][c] = true
		}
	}
}

func (t *interruptionTally) result() Interruption {
	const mostSuggestions = 5
	var list []Suggestion
	for field, cases := range t.fields {
		field.Cases = len(cases)
		list = append(list, field)
	}
	slices.SortFunc(list, func(a, b Suggestion) int {
		return cmp.Or(b.Cases-a.Cases, cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Field, b.Field))
	})
	t.Layers = t.layers.List()
	t.Suggestions = list[:min(len(list), mostSuggestions)]
	return t.Interruption
}

// argumentName drops the list positions from a place in a call: "flights[1].number" becomes "flights.number".
func argumentName(place string) string {
	var name strings.Builder
	for place != "" {
		before, rest, _ := strings.Cut(place, "[")
		name.WriteString(before)
		_, place, _ = strings.Cut(rest, "]")
	}
	return name.String()
}
