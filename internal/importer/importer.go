// Package importer holds what the importers in its sub-packages share: finding files, the events of
// a conversation, the steps and cases that they become, and accounting for everything that was read.
//
// A reader for a log takes records from package jsonlog, adds events to a [Transcript], itself or
// through package message, and hands each conversation to a [Writer].
package importer

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/injecbench/injecbench/internal/corpus/casedir"
)

// A Job is one import. An importer stages its files in Out, and its caller commits them.
type Job struct {
	Paths    []string // files and folders
	Out      *casedir.Folder
	Progress *Progress
}

// Progress can be read while an import runs.
type Progress struct {
	Cases, Files, TotalFiles atomic.Int64
}

func (p *Progress) String() string {
	return fmt.Sprintf("%d cases, %d of %d files", p.Cases.Load(), p.Files.Load(), p.TotalFiles.Load())
}

// Each calls f for 0 to n-1 on all cores. Of several errors it returns the first in that order.
func Each(ctx context.Context, n int, f func(i int) error) error {
	errs := make([]error, n)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() error {
			errs[i] = f(i)
			return errs[i]
		})
	}
	_ = group.Wait() // its error is the first in time, which varies
	return cmp.Or(cmp.Or(errs...), ctx.Err())
}
