package result

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/injecbench/injecbench/internal/x/fserr"
)

// FileName is the name of the results in a folder.
const FileName = "results.json"

// A Reader reads one results file.
type Reader func(io.Reader) (*Results, error)

// Open reads a results file, or the one in a folder.
func Open(ctx context.Context, read Reader, path string) (Saved, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, FileName)
	}
	r, err := readFile(ctx, read, path)
	if ctx.Err() != nil {
		return Saved{}, ctx.Err()
	}
	if err != nil {
		return Saved{}, fmt.Errorf("%s: %w", path, fserr.Cause(err))
	}
	return Saved{File: path, Results: r}, nil
}

func readFile(ctx context.Context, read Reader, path string) (*Results, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	closeFile := func() { _ = file.Close() }
	defer closeFile()
	stop := context.AfterFunc(ctx, closeFile)
	defer stop()
	return read(file)
}

// Load merges the results at paths into one whole run.
func Load(ctx context.Context, read Reader, paths ...string) (*Results, error) {
	parts := make([]Saved, len(paths))
	for i, path := range paths {
		part, err := Open(ctx, read, path)
		if err != nil {
			return nil, err
		}
		parts[i] = part
	}
	return Merge(parts)
}

// CompareFiles compares the runs that are saved at two paths.
func CompareFiles(ctx context.Context, read Reader, oldPath, newPath string) (*Comparison, error) {
	var old *Results
	var oldErr error
	var reading sync.WaitGroup
	reading.Go(func() { old, oldErr = Load(ctx, read, oldPath) })
	now, newErr := Load(ctx, read, newPath)
	reading.Wait()
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, err
	}
	return Compare(oldPath, old, newPath, now)
}
