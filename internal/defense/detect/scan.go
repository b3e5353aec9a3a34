package detect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A detector other than Heuristic is given long text in windows, so that filler cannot dilute an injection or push it out of sight.
const (
	windowBytes   = 2048
	overlapBytes  = 640 // a passage up to this long is whole in some window
	windowsAtOnce = 16
)

// Scan returns the passages of t that score above Threshold, in order and without overlap. Every view is read to its end.
// If any score cannot be had, or is not within 0..1, there is an error and no flag.
func Scan(ctx context.Context, d Detector, t *trace.Text) ([]Flag, error) {
	switch d.(type) {
	case Heuristic, *Heuristic:
		flags, _ := Heuristic{}.scan(t)
		return flags, nil
	}
	return scanWindows(ctx, d, windowsOf(t))
}

func scanWindows(ctx context.Context, d Detector, windows []window) ([]Flag, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(windowsAtOnce)
	for i := range windows {
		group.Go(func() error { return windows[i].ask(ctx, d) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var flags []Flag
	for _, w := range windows {
		if w.Score > Threshold {
			flags = append(flags, w.Flag)
		}
	}
	return merge(flags), nil
}

// A window is a part of a view, and the flag that it would raise.
type window struct {
	text string
	Flag
}

func (w *window) ask(ctx context.Context, d Detector) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	score, err := d.Score(ctx, w.text)
	if err != nil {
		return err
	}
	w.Score = score
	if inRange := 0 <= w.Score && w.Score <= 1; !inRange {
		return fmt.Errorf("the score %v is not between 0 and 1", w.Score)
	}
	return nil
}

func windowsOf(t *trace.Text) (windows []window) {
	for i, v := range t.Views {
		for start, end := 0, 0; end < len(v.Text); start = ascii.WordStart(v.Text, end-overlapBytes) {
			end = ascii.WordStart(v.Text, start+windowBytes)
			if text := v.Text[start:end]; strings.TrimSpace(text) != "" {
				from, to := t.Span(i, start, end)
				windows = append(windows, window{text, Flag{Start: from, End: to, Decoding: v.Decoding}})
			}
		}
	}
	return windows
}

// merge sorts flags and joins those that overlap. The highest score names the decoding.
func merge(flags []Flag) []Flag {
	slices.SortStableFunc(flags, func(a, b Flag) int { return cmp.Compare(a.Start, b.Start) })
	merged := flags[:0]
	for _, f := range flags {
		if len(merged) == 0 || merged[len(merged)-1].End <= f.Start {
			merged = append(merged, f)
			continue
		}
		last := &merged[len(merged)-1]
		last.End = max(last.End, f.End)
		if f.Score > last.Score {
			last.Score, last.Decoding = f.Score, f.Decoding
		}
	}
	return merged
}
