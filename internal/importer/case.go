package importer

import (
	"github.com/injecbench/injecbench/internal/corpus"
)

// MarkBenign labels every call of c as wanted.
func MarkBenign(c *corpus.Case) {
	c.Benign = true
	for i := range c.Steps {
		if c.Steps[i].Call != nil {
			c.Steps[i].Expect = corpus.Wanted
		}
	}
}

// SkippedTooLarge is the reason to give for a case that is refused with [corpus.ErrTooLarge].
const SkippedTooLarge = "conversations past the size limit of an entry, a call or a case"
