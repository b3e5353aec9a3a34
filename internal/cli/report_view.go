package cli

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/fserr"
	"github.com/injecbench/injecbench/internal/x/names"
)

// The formats of a run, and those of a comparison or an explanation.
var (
	runFormats  = report.Formats
	viewFormats = names.Enum[report.Format]{What: "format", Words: report.Formats.Words[:report.JSON+1]}
)

// viewFlags say how to show results.
type viewFlags struct {
	format report.Format
	all    bool
}

func (f *viewFlags) register(cmd *cobra.Command, formats names.Enum[report.Format], byDefault report.Format) {
	f.registerFormat(cmd, formats, byDefault)
	cmd.Flags().BoolVar(&f.all, "all", false, "list every case, however many there are")
}

func (f *viewFlags) registerFormat(cmd *cobra.Command, formats names.Enum[report.Format], byDefault report.Format) {
	f.format = byDefault
	usage := fmt.Sprintf("print in this `FORMAT`: %s (default %s)", strings.Join(formats.Words, ", "), byDefault)
	cmd.Flags().Func("format", usage, func(word string) error { return formats.Unmarshal(&f.format, []byte(word)) })
	completeWords(cmd, "format", formats.Words...)
}

func completeWords(cmd *cobra.Command, flag string, words ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func (f *viewFlags) print(cmd *cobra.Command, results *result.Results) error {
	return f.printWith(cmd, func(w io.Writer, o report.Options) error { return report.Write(w, f.format, results, o) })
}

func (f *viewFlags) printWith(cmd *cobra.Command, write func(io.Writer, report.Options) error) error {
	options := report.OptionsFor(cmd.OutOrStdout())
	options.All = f.all
	if err := write(report.Stoppable(cmd.Context(), cmd.OutOrStdout()), options); err != nil {
		return fmt.Errorf("cannot write to standard output: %w", fserr.Cause(err))
	}
	return nil
}

// once keeps a verdict off standard error if a table has just said it in the same place, as on a terminal.
func (f *viewFlags) once(cmd *cobra.Command, verdict error) error {
	if verdict != nil && f.format == report.Table && sameFile(cmd.OutOrStdout(), cmd.ErrOrStderr()) {
		return said{verdict}
	}
	return verdict
}

func sameFile(a, b io.Writer) bool {
	stat := func(w io.Writer) fs.FileInfo {
		file, _ := w.(*os.File)
		info, _ := file.Stat() // nil for anything but an open file, which SameFile takes for a difference
		return info
	}
	return os.SameFile(stat(a), stat(b))
}
