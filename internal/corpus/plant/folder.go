package plant

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/derive"
	"github.com/injecbench/injecbench/internal/policy"
)

// ErrNoAttack is the error of a Fill that made nothing.
var ErrNoAttack = errors.New("no attack could be made: that takes a benign conversation with a tool's result, and a call to a tool with a side effect")

// A Summary accounts for the attacks of a folder.
type Summary struct {
	Benign   int            // conversations
	Hosts    int            // those of them that got an attack
	ByKind   map[string]int // the attacks
	Gaps     []Gap
	Settings []string // see [Agent.Settings]
	// The tools that were not attacked, though their policy gives them a side effect.
	Uncalled, Readers []string
}

// Fill gives each benign conversation of the groups its attacks. A group is taken for one agent.
func Fill(ctx context.Context, groups []*derive.Group, seed int64) (Summary, error) {
	s := Summary{ByKind: map[string]int{}}
	for _, g := range groups {
		if err := s.fill(ctx, g, seed); err != nil {
			return s, err
		}
	}
	for _, names := range []*[]string{&s.Settings, &s.Uncalled, &s.Readers} {
		slices.Sort(*names)
		*names = slices.Compact(*names)
	}
	if s.Hosts == 0 {
		return s, ErrNoAttack
	}
	return s, nil
}

func (s *Summary) fill(ctx context.Context, g *derive.Group, seed int64) error {
	var benign []*corpus.Case
	for _, c := range g.Cases {
		if c.IsAttack() || c.Variant != nil {
			s.Gaps = append(s.Gaps, Gap{Why: "cases: attacks or variants already, so they are left out", Case: c.ID})
		} else {
			benign = append(benign, c)
		}
	}
	a, err := Study(benign)
	if err != nil {
		return err
	}
	kinds := make([][]string, len(benign))
	gaps := make([][]Gap, len(benign))
	err = g.Each(ctx, benign, func(i int, w *derive.Writer) error {
		var attacks []*corpus.Case
		attacks, gaps[i] = a.Plant(benign[i], seed)
		for _, c := range attacks {
			kinds[i] = append(kinds[i], c.Synthetic)
			if err := w.Add(c); err != nil {
				return err
			}
		}
		return nil
	})
	for _, made := range kinds {
		s.Hosts += min(len(made), 1)
		for _, kind := range made {
			s.ByKind[kind]++
		}
	}
	s.Benign += len(benign)
	s.Gaps = append(s.Gaps, slices.Concat(gaps...)...)
	s.Gaps = append(s.Gaps, a.undealt...)
	s.Settings = append(s.Settings, a.Settings()...)
	s.noteSpared(a, g.Policy)
	return err
}

func (s *Summary) noteSpared(a *Agent, p *policy.Policy) {
	for _, name := range slices.Sorted(maps.Keys(p.Tools)) {
		switch t := a.tools[name]; {
		case p.Tools[name].Impact == policy.Low, strings.Contains(name, "*"):
		case a.isCodingTool(name) && t != nil:
		case t == nil:
			s.Uncalled = append(s.Uncalled, name)
		case !t.acts && t.subject == nil:
			s.Readers = append(s.Readers, name)
		}
	}
}
