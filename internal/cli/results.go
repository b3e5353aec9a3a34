package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/fserr"
)

// A resultsReader is result.Read or result.ReadOutcomes.
type resultsReader func(io.Reader) (*result.Results, error)

// readResults reads a results file, or the one in a folder that was given to --out.
func readResults(ctx context.Context, read resultsReader, path string) (result.Saved, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, resultsName)
	}
	saved := result.Saved{File: path}
	file, err := os.Open(path)
	if err == nil {
		defer func() { _ = file.Close() }()
		defer context.AfterFunc(ctx, func() { _ = file.Close() })()
		saved.Results, err = read(file)
	}
	if ctx.Err() != nil {
		return saved, ctx.Err()
	}
	if err != nil {
		return saved, fmt.Errorf("%s: %w", path, fserr.Cause(err))
	}
	return saved, nil
}

// readRun merges the results at paths into one whole run.
func readRun(ctx context.Context, read resultsReader, paths ...string) (*result.Results, error) {
	parts := make([]result.Saved, len(paths))
	for i, path := range paths {
		var err error
		if parts[i], err = readResults(ctx, read, path); err != nil {
			return nil, err
		}
	}
	return result.Merge(parts)
}
