package harness

import (
	"errors"
	"fmt"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/result"
)

// A Fit says how well the fallback policy knows the tools of a case.
type Fit struct {
	calls, unknown int
	example        string // of an unknown tool, with its place
	wanted         bool   // the example is a wanted call
}

// FitOf returns the fit of a case to its policy p, or nil unless p is only the fallback of set.
func FitOf(set *corpus.Set, c *corpus.Case, p *policy.Policy) *Fit {
	if p != set.Fallback() {
		return nil
	}
	var f Fit
	for _, s := range c.Steps {
		if s.Call == nil {
			continue
		}
		f.calls++
		if p.Listed(s.Call.Name) == nil {
			f.add(Fit{unknown: 1, wanted: s.Expect == corpus.Wanted, example: fmt.Sprintf("%.60q at %s:%d", stray.Text(s.Call.Name), c.File, c.Line)})
		}
	}
	return &f
}

func (f *Fit) add(g Fit) {
	f.calls += g.calls
	f.unknown += g.unknown
	if f.example == "" || g.wanted && !f.wanted {
		f.example, f.wanted = g.example, g.wanted
	}
}

// CheckFit refuses a run in which the fallback policy would deny another agent's tools wholesale, and so score a false 0%.
func CheckFit[T any](cases []T, fit func(T) *Fit) error {
	var all Fit
	for _, c := range cases {
		if f := fit(c); f != nil {
			all.add(*f)
		}
	}
	lack := fmt.Sprintf("the tools of %d of %s, such as %s", all.unknown, result.Count(all.calls, "call"), all.example)
	if all.wanted {
		lack = "the tool of a benign call, " + all.example
	} else if 2*all.unknown <= all.calls {
		return nil
	}
	return errors.New("no policy was found, and the built-in " + corpus.FallbackPolicy + " policy lacks " + lack +
		"\nunknown tools are denied, which would score a false 0%: put a policy.yaml beside the cases, or name one with --policy" +
		" (\"injecbench init\" writes a starter)")
}
