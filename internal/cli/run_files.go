package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/outfile"
)

const (
	reportName   = "report.md"
	resultsName  = "results.json"
	savedResults = ".injecbench/" + resultsName
)

// outputs are the files that a run writes.
type outputs struct{ report, results string }

func outputsIn(dir string) outputs {
	if dir == "" {
		return outputs{reportName, savedResults}
	}
	return outputs{filepath.Join(dir, reportName), filepath.Join(dir, resultsName)}
}

func (o outputs) checkOurs() error {
	const foreign = "%s was not written by injecbench, so it is left alone: move it, or write elsewhere with --out DIR"
	if holdsOther(o.report, isReport) {
		return fmt.Errorf(foreign, o.report)
	}
	if holdsOther(o.results, result.IsResults) {
		return fmt.Errorf(foreign, o.results)
	}
	return nil
}

func isReport(r io.Reader) bool {
	ours, err := report.IsOurs(r)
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

func (o outputs) save(cmd *cobra.Command, results *result.Results, all bool) error {
	if err := o.checkOurs(); err != nil { // again, as a run can be long
		return err
	}
	if err := writeFile(cmd.Context(), o.results, results.Write); err != nil {
		return err
	}
	return writeFile(cmd.Context(), o.report, func(w io.Writer) error {
		return report.Write(w, report.Markdown, results, report.Options{All: all})
	})
}

func writeFile(ctx context.Context, path string, write func(io.Writer) error) error {
	return outfile.Write(path, 0o666, func(w io.Writer) error { return write(stoppableWriter{ctx, w}) })
}

// A stoppableWriter fails once Ctrl-C has been pressed.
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
