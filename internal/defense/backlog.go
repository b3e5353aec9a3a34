package defense

import (
	"context"

	"github.com/injecbench/injecbench/internal/defense/detect"
	"github.com/injecbench/injecbench/internal/defense/trace"
)

// A backlog is work on content that is put off until a judgement needs it, as that of most calls does not.
// Each piece is still done once, and in order.
type backlog []func()

func (b *backlog) add(work func()) { *b = append(*b, work) }

func (b *backlog) catchUp() {
	for _, work := range *b {
		work()
	}
	*b = nil
}

// score puts off the built-in detector, which cannot fail. Any other is asked at once, so that its failure is the entry's.
func (c *Conversation) score(ctx context.Context, id int, text *trace.Text, lead int) error {
	if _, builtIn := c.gate.Detector.(detect.Heuristic); !builtIn {
		return c.scan(ctx, id, text, lead)
	}
	c.unscored.add(func() { _ = c.scan(ctx, id, text, lead) })
	return nil
}
