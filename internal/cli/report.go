package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/result"
)

type reportFlags struct {
	verdict verdictFlags
	view    viewFlags
	output  string
}

func newReportCommand() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report [RESULTS...]",
		Short: "Render saved results, or merge the shards of a run",
		Long: `Render saved results without judging again.

RESULTS is a results.json or its folder: one whole run, or every shard of one. The default is
` + report.LastResults + `. If that is missing, the cases that "injecbench run" would take are judged first.

The exit code is that of the run, with any threshold or baseline given here in place of its own.`,
		Example: `  injecbench report
  injecbench report --format html --output report.html
  injecbench report shard-*/results.json --max-success-rate 5 --format junit`,
		RunE:              f.run,
		ValidArgsFunction: completeResults,
	}
	f.verdict.register(cmd)
	f.view.register(cmd, runFormats, report.Markdown)
	cmd.Flags().StringVar(&f.output, "output", "", "write to `FILE` instead of standard output")
	return cmd
}

func completeResults(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"json"}, cobra.ShellCompDirectiveFilterFileExt
}

func (f *reportFlags) run(cmd *cobra.Command, paths []string) error {
	if err := report.CheckOutput(f.output, f.view.format); err != nil {
		return err
	}
	baseline, err := f.verdict.readBaseline(cmd)
	if err != nil {
		return err
	}
	results, fresh, err := f.results(cmd, paths)
	if err != nil {
		return err
	}
	var unsaved error // what was measured is shown even so
	if fresh {
		unsaved = report.SaveResults(cmd.Context(), report.LastResults, results)
	}
	if err := f.verdict.apply(results, baseline); err != nil {
		return err
	}
	if f.output != "" {
		err = report.Save(cmd.Context(), f.output, f.view.format, results, report.Options{All: f.view.all})
		return cmp.Or(errors.Join(unsaved, err), conclude(results))
	}
	return cmp.Or(errors.Join(unsaved, f.view.print(cmd, results)), f.view.once(cmd, conclude(results)))
}

// results returns saved results, or else fresh ones.
func (f *reportFlags) results(cmd *cobra.Command, paths []string) (_ *result.Results, fresh bool, _ error) {
	if len(paths) == 0 {
		if _, err := os.Stat(report.LastResults); errors.Is(err, fs.ErrNotExist) {
			tell(cmd.ErrOrStderr(), "no results are saved, so running first")
			results, err := (&runFlags{verdict: f.verdict}).measure(cmd, nil)
			return results, true, err
		}
		paths = []string{report.LastResults}
	}
	results, err := result.Load(cmd.Context(), harness.Read, paths...)
	if err == nil && results.Corpus.IsBuiltin() && f.verdict.hasThreshold() {
		err = errors.New("these results are of the built-in cases, since their run had no PATH and no ./corpora: a threshold must be checked on your own")
	}
	return results, false, err
}
