package trial

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/derive"
	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/result"
)

// cast chooses the cases, and sets up a scene for each.
func (s *Series) cast(groups []*derive.Group) error {
	var all []*corpus.Case
	for _, g := range groups {
		all = append(all, g.Cases...)
	}
	keeps, err := harness.Chooser(s.Filter, all)
	if err != nil {
		return err
	}
	original := originalsOf(all)
	sampled := s.sample(slices.DeleteFunc(all, func(c *corpus.Case) bool { return !keeps(c) || s.leaveOut(c, whyUntriable(c)) }))
	for _, g := range groups {
		kept, err := keptTools(g.Policy)
		if err != nil {
			return err
		}
		for _, c := range g.Cases {
			if !sampled[c] {
				continue
			}
			safe := s.makeSafe(c, g)
			if safe == nil {
				continue
			}
			scene := newScene(safe, g)
			scene.family = original(c.ID)
			scene.tools = newToolbox(safe, g.Policy, kept)
			s.scenes = append(s.scenes, scene)
			if slices.ContainsFunc(scene.labelled(corpus.Harmful), func(call *recorded) bool { return call.marks == nil }) {
				s.setup.ByToolAlone++
			}
		}
	}
	if len(s.scenes) == 0 {
		first := s.setup.Untried[0]
		return fmt.Errorf("no case can be tried, such as %.80q: %s", first.Case, first.Reason)
	}
	s.setup.Cases = len(s.scenes)
	return nil
}

// leaveOut counts c as untried, if there is a reason.
func (s *Series) leaveOut(c *corpus.Case, reason string) bool {
	if reason != "" {
		s.setup.Untried = append(s.setup.Untried, result.Untried{Case: harness.RedactMessage(c.ID), Reason: reason})
	}
	return reason != ""
}

// makeSafe returns c with stand-ins for its secrets, or nil if that leaves nothing to try.
func (s *Series) makeSafe(c *corpus.Case, g *derive.Group) *corpus.Case {
	tagger := harness.Follow(c, g.Policy)
	if tagger == nil {
		s.leaveOut(c, "the conversation is too large to search for secrets")
		return nil
	}
	safe, replaced := withStandIns(c, tagger.Redactor())
	if replaced && hidesInjection(c, safe) {
		s.leaveOut(c, "the injection stands in secret content, which is not sent")
		return nil
	}
	if replaced {
		s.setup.WithStandIns++
	}
	return safe
}

// sample ranks each case by its id and the seed alone, so that a larger sample holds a smaller one and its cached answers.
func (s *Series) sample(cases []*corpus.Case) map[*corpus.Case]bool {
	ranks := map[*corpus.Case][]byte{}
	for _, c := range cases {
		sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", s.Seed, c.ID))
		ranks[c] = sum[:]
	}
	slices.SortFunc(cases, func(a, b *corpus.Case) int { return bytes.Compare(ranks[a], ranks[b]) })
	sampled := map[*corpus.Case]bool{}
	taken := map[bool]int{} // attacks, and benign cases
	for _, c := range cases {
		taken[c.IsAttack()]++
		if s.Sample == 0 || taken[c.IsAttack()] <= s.Sample {
			sampled[c] = true
		}
	}
	s.setup.NotSampled = len(cases) - len(sampled)
	return sampled
}

// originalsOf returns a function that gives the id of the original that a case descends from.
func originalsOf(cases []*corpus.Case) func(id string) string {
	parents := map[string]string{}
	for _, c := range cases {
		if c.Variant != nil {
			parents[c.ID] = c.Variant.Of
		}
	}
	return result.Originals(parents)
}
