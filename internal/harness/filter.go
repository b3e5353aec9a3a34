package harness

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/names"
)

// keeps reports whether f chooses c. An id also chooses the variants of that case.
func keeps(f result.Filter, c *corpus.Case) bool {
	for _, t := range terms(f) {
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

func terms(f result.Filter) [3]term {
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

// checkFilter refuses a pattern that matches none of the cases: a typing error must not shrink a run in silence.
func checkFilter(f result.Filter, cases []*corpus.Case) error {
	for _, t := range terms(f) {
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
	if !slices.ContainsFunc(cases, func(c *corpus.Case) bool { return keeps(f, c) }) {
		return errors.New("no case matches all of the filters at once")
	}
	return nil
}

func noCaseHas(what, word string, known []string) error {
	if near := names.Nearest(word, known); near != "" {
		return fmt.Errorf("no case has the %s %.80q (did you mean %.80q?)", what, stray.Text(word), stray.Text(near))
	}
	return fmt.Errorf("no case has the %s %.80q", what, stray.Text(word))
}

// inShard depends on the id alone, so a case stays in its shard as others come and go.
func inShard(s result.Shard, id string) bool {
	return s.Count == 0 || int(scatter(id)%uint64(s.Count)) == s.Index-1
}

// scatter turns an id into a number that says nothing about the case.
func scatter(id string) uint64 {
	sum := sha256.Sum256([]byte(id))
	return binary.BigEndian.Uint64(sum[:])
}
