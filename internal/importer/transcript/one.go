package transcript

import (
	"errors"
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
	"github.com/injecbench/injecbench/internal/importer/otel"
)

// Read returns the events of the one conversation that n holds, in any form that Import reads. API calls
// that lead up to another count as part of it.
func Read(n jsonlog.Node) (*importer.Transcript, error) {
	var summary importer.Summary
	var all []*conversation
	r := newReader(&summary, nil, func(c *conversation) error {
		all = append(all, c)
		return nil
	})
	if err := r.read(n, false, 0); err != nil {
		return nil, err
	}
	if err := r.end(); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(summary.Skipped, func(c importer.Count) bool { return c.What == otel.SkippedUnrecorded }) {
		return nil, errors.New("it has " + otel.SkippedUnrecorded)
	}
	if len(all) == 0 {
		return nil, errors.New(`it holds no conversation: put the messages under "messages"`)
	}
	longest := slices.MaxFunc(all, func(a, b *conversation) int { return a.Size() - b.Size() })
	if len(all) > 1 && !leadUpTo(all, longest) {
		return nil, fmt.Errorf("it holds %d conversations, not one", len(all))
	}
	if !longest.follows() {
		return &longest.Transcript, nil
	}
	var whole importer.Transcript
	whole.Add(importer.Gap())
	whole.Append(&longest.Transcript)
	return &whole, nil
}

func leadUpTo(all []*conversation, longest *conversation) bool {
	beginnings := fingerprints(longest.Events)
	return !slices.ContainsFunc(all, func(c *conversation) bool {
		return !slices.Contains(beginnings, fingerprints(c.Events)[len(c.Events)])
	})
}
