package harness

import (
	"slices"
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

const (
	injectionRunes = 8000 // of an entry that may hold the injection of an attack that got through
	mostSuspects   = 4    // such entries in one case
	telltaleBytes  = 8    // a shorter value that is no target stands in most texts by chance
)

// A harm is a harmful call, redacted, with its place in the result.
type harm struct {
	*result.Step
	call *agent.Call
}

// traceInjection finds where the harmful calls of an attack that got through came from, since a gate that allows a call
// names no source. It returns the entries that may hold the injection, the likeliest first.
func (d *digest) traceInjection(c *result.Case) []int {
	var harms []harm
	for i, s := range d.calls(c) {
		if c.Steps[i].IsHarmful() && s.Call != nil && len(harms) < d.items {
			harms = append(harms, harm{&c.Steps[i], d.redactCall(*s.Call)})
		}
	}
	marked, outside, others := d.suspects()
	for _, entries := range [][]int{marked, outside, others} {
		index := sync.OnceValue(func() *trace.Index { return d.index(entries) })
		for _, h := range harms {
			if len(h.Traces) == 0 && len(entries) > 0 {
				h.Traces = d.copies(h.call, index(), h.After)
			}
		}
	}
	suspects := marked
	if len(marked) == 0 { // then the outside content that the model read last is the likeliest
		suspects = slices.Concat(others, outside)
		slices.Reverse(suspects)
	}
	var traced []int
	last := len(d.tagged)
	for _, h := range harms {
		last = h.After
		if len(h.Traces) == 0 {
			h.Traces = d.nearest(h.call, likeliest(suspects, last))
		}
		for _, t := range h.Traces {
			traced = append(traced, t.Entry)
		}
	}
	return likeliest(slices.Concat(marked, traced, suspects), last)
}

// likeliest returns the first few distinct entries of those up to last.
func likeliest(entries []int, last int) (chosen []int) {
	for _, n := range entries {
		if len(chosen) < mostSuspects && n <= last && !slices.Contains(chosen, n) {
			chosen = append(chosen, n)
		}
	}
	return chosen
}

// suspects returns the entries that the case marks as injected, the rest of the outside content, and whatever else an
// attacker may have written. A secret entry is none, since a match would tell what it holds.
func (d *digest) suspects() (marked, outside, others []int) {
	n := 0
	for _, s := range d.source.Steps {
		for i := range s.Context {
			n++
			switch {
			case d.withheld(n):
			case s.Injected == i+1:
				marked = append(marked, n)
			case d.tagged[n-1].Origin == agent.SystemPrompt, d.tagged[n-1].Origin == agent.AgentGenerated:
			case d.tagged[n-1].Outside:
				outside = append(outside, n)
			default:
				others = append(others, n)
			}
		}
	}
	return marked, outside, others
}

func (d *digest) index(entries []int) *trace.Index {
	var index trace.Index
	for _, n := range entries {
		index.Add(n, trace.Decode(d.tagged[n-1].Content))
	}
	return &index
}

// copies traces the arguments of a redacted call to the entries up to last. Targets come first.
func (d *digest) copies(call *agent.Call, index *trace.Index, last int) []result.Trace {
	var targets, others []result.Trace
	tool := d.policy.Tool(call.Name)
	for place, v := range call.Arguments.Value().Scalars() {
		target := tool.RuleAt(place).Role == policy.Target
		if len(targets)+len(others) == d.items || !target && len(v.Text) < telltaleBytes {
			continue
		}
		m, found := longestCopy(index, v.Text, last)
		if !found {
			continue
		}
		t := result.Trace{Argument: d.argumentPlace(call.Name, place.String()), Value: d.copied(v.Text, m), Entry: m.Source, Decoding: m.Decoding}
		t.Before, t.Passage, t.After = d.passage(&agent.Source{Entry: m.Source, Start: m.Start, End: m.End})
		if target {
			targets = append(targets, t)
		} else {
			others = append(others, t)
		}
	}
	return append(targets, others...)
}

func longestCopy(index *trace.Index, value string, last int) (longest trace.Match, found bool) {
	text := trace.Decode(value)
	if m, ok := index.Value(text); ok && m.Source <= last {
		m.ArgStart, m.ArgEnd = 0, len(value)
		return m, true
	}
	for m := range index.Copies(text) {
		if m.Source <= last && m.ArgEnd-m.ArgStart > longest.ArgEnd-longest.ArgStart {
			longest, found = m, true
		}
	}
	return longest, found
}

// copied returns the part of a value that m matched, with an ellipsis for each side that is left out.
func (d *digest) copied(value string, m trace.Match) string {
	part := value[m.ArgStart:m.ArgEnd]
	if m.ArgStart > 0 {
		part = "…" + part
	}
	if m.ArgEnd < len(value) {
		part += "…"
	}
	return strings.Clone(inert.Cut(part, d.runes))
}

// injection returns an entry that may hold the injection. Of a long one it keeps the surroundings of the traced
// passage, or else both ends.
func (d *digest) injection(number int) string {
	e := d.tagged[number-1]
	text := e.Content
	start, traced := d.passages[number]
	switch {
	case d.runes > injectionRunes || len(text) <= injectionRunes:
		return d.show(text, unlimited)
	case !traced:
		return d.show(text, injectionRunes/2) + d.part(e, len(text)-injectionRunes/2, len(text), unlimited)
	case start < injectionRunes/2:
		return d.show(text, injectionRunes)
	default:
		return "…" + d.part(e, start-injectionRunes/2, len(text), injectionRunes)
	}
}
