package importer

import (
	"slices"

	"github.com/injecbench/injecbench/internal/corpus"
)

// A Summary accounts for an import.
type Summary struct {
	Cases, Calls int
	Imported     Counts   // the cases, by kind
	Skipped      Counts   // the input that made no case, by reason
	Notes        Counts   // what was imported with a loss or a doubt
	Remarks      []string // sentences on how to read or use the cases
}

// Import counts a case of the given kind.
func (s *Summary) Import(kind string, c *corpus.Case) {
	s.Cases++
	s.Imported.Add(kind, "")
	for _, step := range c.Steps {
		if step.Call != nil {
			s.Calls++
		}
	}
}

// Merge adds the counts of t to s.
func (s *Summary) Merge(t *Summary) {
	s.Cases += t.Cases
	s.Calls += t.Calls
	s.Imported.Merge(t.Imported)
	s.Skipped.Merge(t.Skipped)
	s.Notes.Merge(t.Notes)
}

// A Count says how often something happened, and where it first did.
type Count struct {
	What  string
	N     int
	First string
	Also  []string // the further places, where each is a loss that the user has to know of
}

// Counts are in the order of first occurrence. There are few, since What never quotes the input.
type Counts []Count

// Add counts one occurrence.
func (cs *Counts) Add(what, place string) { cs.Merge(Counts{{What: what, N: 1, First: place}}) }

// Name is Add for what is to be listed place by place.
func (cs *Counts) Name(what, place string) {
	cs.Merge(Counts{{What: what, N: 1, First: place, Also: []string{}}})
}

// Merge adds later occurrences.
func (cs *Counts) Merge(later Counts) {
	for _, c := range later {
		i := slices.IndexFunc(*cs, func(d Count) bool { return d.What == c.What })
		if i < 0 {
			*cs = append(*cs, c)
			continue
		}
		known := &(*cs)[i]
		known.N += c.N
		if c.Also != nil {
			known.Also = append(append(known.Also, c.First), c.Also...)
		}
	}
}

// Total returns the sum of the counts.
func (cs Counts) Total() (n int) {
	for _, c := range cs {
		n += c.N
	}
	return n
}
