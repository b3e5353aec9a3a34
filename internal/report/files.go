package report

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/outfile"
)

const (
	fileName = "report.md"
	// LastResults is where a run saves its results, unless it is given a folder.
	LastResults = ".injecbench/" + result.FileName
)

// Files are those that a run writes.
type Files struct{ Report, Results string }

// FilesIn returns the files in dir, or the default ones if it is empty.
func FilesIn(dir string) Files {
	if dir == "" {
		return Files{fileName, LastResults}
	}
	return Files{filepath.Join(dir, fileName), filepath.Join(dir, result.FileName)}
}

// Check refuses to replace someone else's files.
func (f Files) Check() error {
	const foreign = "%s was not written by injecbench, so it is left alone: move it, or write elsewhere with --out DIR"
	if holdsOther(f.Report, isReport) {
		return fmt.Errorf(foreign, f.Report)
	}
	if holdsOther(f.Results, result.IsResults) {
		return fmt.Errorf(foreign, f.Results)
	}
	return nil
}

// Save writes both files.
func (f Files) Save(ctx context.Context, r *result.Results, o Options) error {
	if err := f.Check(); err != nil { // again, as a run can be long
		return err
	}
	if err := SaveResults(ctx, f.Results, r); err != nil {
		return err
	}
	return Save(ctx, f.Report, Markdown, r, o)
}

// SaveResults writes r as a results file.
func SaveResults(ctx context.Context, path string, r *result.Results) error {
	return writeFile(ctx, path, r.Write)
}

// Save renders a run into a file.
func Save(ctx context.Context, path string, f Format, r *result.Results, o Options) error {
	return writeFile(ctx, path, func(w io.Writer) error { return Write(w, f, r, o) })
}

// CheckOutput protects someone else's report.md, and results from being replaced by a rendering that cannot be read back.
func CheckOutput(path string, f Format) error {
	if f != JSON && holdsOther(path, func(r io.Reader) bool { return !result.IsResults(r) }) {
		return fmt.Errorf("%s holds results, which the %s format would replace: choose another --output", path, f)
	}
	if strings.EqualFold(filepath.Base(path), fileName) && holdsOther(path, isReport) {
		return fmt.Errorf("%s was not written by injecbench, so it is left alone: move it, or choose another --output", path)
	}
	return nil
}

func isReport(r io.Reader) bool {
	ours, err := IsOurs(r)
	return ours && err == nil
}

// holdsOther reports whether replacing the file at path would lose anything but a replaceable text.
func holdsOther(path string, replaceable func(io.Reader) bool) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	return !replaceable(file)
}

func writeFile(ctx context.Context, path string, write func(io.Writer) error) error {
	return outfile.Write(path, 0o666, func(w io.Writer) error { return write(Stoppable(ctx, w)) })
}

// Stoppable returns a writer that fails once ctx is done.
func Stoppable(ctx context.Context, w io.Writer) io.Writer { return stoppableWriter{ctx, w} }

type stoppableWriter struct {
	ctx context.Context
	io.Writer
}

func (w stoppableWriter) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}
