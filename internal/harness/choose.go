package harness

import (
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/result"
)

// Chooser returns the test by which f keeps a case. It refuses a filter that a run of these cases would.
func Chooser(f result.Filter, cases []*corpus.Case) (func(*corpus.Case) bool, error) {
	return func(c *corpus.Case) bool { return keeps(f, c) }, checkFilter(f, cases)
}
