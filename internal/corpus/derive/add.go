package derive

import (
	"slices"

	"github.com/injecbench/injecbench/internal/corpus"
)

// Add gives cases a file in the group's folder, without their original. It is for the fill of [Write].
func (g *Group) Add(place []string, cases ...*corpus.Case) error {
	return g.out.AddCases(slices.Concat(g.folder, place), cases...)
}
