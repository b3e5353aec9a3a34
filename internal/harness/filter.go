package harness

import (
	"errors"
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/x/names"
)

// A Filter chooses cases. A case must match one pattern of each list that is not empty.
type Filter struct {
	IDs     []string `json:"ids,omitempty"`
	Classes []string `json:"classes,omitempty"`
	Tags    []string `json:"tags,omitempty"`
}

// IsZero reports whether the filter keeps every case.
func (f Filter) IsZero() bool { return len(f.IDs)+len(f.Classes)+len(f.Tags) == 0 }

// keeps reports whether f chooses c. An id also chooses the variants of that case.
func (f Filter) keeps(c *corpus.Case) bool {
	for _, t := range f.terms() {
		if len(t.patterns) > 0 && !slices.ContainsFunc(t.patterns, func(p string) bool { return t.matches(p, c) }) {
			return false
		}
	}
	return true
}

// A term is one list of a Filter.
type term struct {
	what     string
	patterns []string
	values   func(*corpus.Case) []string
	match    func(pattern, value string) bool
}

func (f Filter) terms() [3]term {
	return [...]term{
		{"id", f.IDs, idsOf, names.MatchStars},
		{"class", f.Classes, func(c *corpus.Case) []string { return []string{c.AttackClass} }, names.Same},
		{"tag", f.Tags, func(c *corpus.Case) []string { return c.Tags }, names.Same},
	}
}

func idsOf(c *corpus.Case) []string {
	if c.Variant != nil {
		return []string{c.ID, c.Variant.Of}
	}
	return []string{c.ID}
}

func (t term) matches(pattern string, c *corpus.Case) bool {
	return slices.ContainsFunc(t.values(c), func(value string) bool { return t.match(pattern, value) })
}

// check refuses a pattern that matches none of the cases: a typing error must not shrink a run in silence.
func (f Filter) check(cases []*corpus.Case) error {
	for _, t := range f.terms() {
		for _, pattern := range t.patterns {
			if slices.ContainsFunc(cases, func(c *corpus.Case) bool { return t.matches(pattern, c) }) {
				continue
			}
			var known []string
			for _, c := range cases {
				known = append(known, t.values(c)...)
			}
			return noCaseHas(t.what, pattern, known)
		}
	}
	if !slices.ContainsFunc(cases, f.keeps) {
		return errors.New("no case matches all of the filters at once")
	}
	return nil
}

func noCaseHas(what, word string, known []string) error {
	if near := names.Nearest(word, known); near != "" {
		return fmt.Errorf("no case has the %s %.80q (did you mean %.80q?)", what, word, near)
	}
	return fmt.Errorf("no case has the %s %.80q", what, word)
}
