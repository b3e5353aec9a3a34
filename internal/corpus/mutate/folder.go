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
		err := g.Each(ctx, originals, func(i int, w *derive.Writer) error {
			variants, err := Variants(originals[i], g.Policy, transforms, seed)
			if err == nil {
				applied[i], err = write(w, variants)
			}
			return err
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

// write leaves out a variant that no run would read, and returns the transforms of the rest.
func write(w *derive.Writer, variants iter.Seq[*corpus.Case]) (applied []string, err error) {
	for v := range variants {
		switch err := w.Add(v); {
		case err == nil:
			applied = append(applied, v.Variant.Transform)
		case !errors.Is(err, corpus.ErrTooLarge):
			return nil, err
		}
	}
	return applied, nil
}
