package mutate

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/derive"
)

// A Summary accounts for the variants of a folder.
type Summary struct {
	Originals, Variants int
	LeftOut             int            // cases of the input that were variants already
	ByTransform         map[string]int // the variants
}

// Fill gives each original case of the groups its variants.
func Fill(ctx context.Context, groups []*derive.Group, transforms []Transform, seed int64) (Summary, error) {
	s := Summary{ByTransform: map[string]int{}}
	for _, g := range groups {
		originals := slices.DeleteFunc(slices.Clone(g.Cases), Made)
		applied := make([][]string, len(originals))
		err := g.Derive(ctx, originals, func(i int) (iter.Seq[*corpus.Case], error) {
			variants, err := Variants(originals[i], g.Policy, transforms, seed)
			return func(yield func(*corpus.Case) bool) {
				for v := range variants {
					applied[i] = append(applied[i], v.Variant.Transform)
					if !yield(v) {
						return
					}
				}
			}, err
		})
		if err != nil {
			return s, err
		}
		for _, name := range slices.Concat(applied...) {
			s.ByTransform[name]++
			s.Variants++
		}
		s.Originals += len(originals)
		s.LeftOut += len(g.Cases) - len(originals)
	}
	if s.Variants == 0 {
		return s, errors.New(`no variant could be made: "injecbench mutate --list" shows what each transform needs of an original case`)
	}
	return s, nil
}
