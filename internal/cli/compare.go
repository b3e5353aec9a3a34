package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/result"
)

func newCompareCommand() *cobra.Command {
	var view viewFlags
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "List the cases that got worse or better between two runs",
		Long: `List the cases that got worse, got better, were added or were removed, and the change in both rates.

OLD and NEW are each a results.json or its folder. Any case that got worse exits 1, even where the totals are level.`,
		Example: `  injecbench compare main.json .injecbench/results.json
  injecbench compare before/ after/ --format md   # for a pull-request comment`,
		Args:              needArgs(2, 2, "two results files: OLD and NEW"),
		ValidArgsFunction: completeResults,
		RunE: func(cmd *cobra.Command, paths []string) error {
			comparison, err := result.CompareFiles(cmd.Context(), harness.ReadOutcomes, paths[0], paths[1])
			if err != nil {
				return err
			}
			err = view.printWith(cmd, func(w io.Writer, o report.Options) error {
				return report.WriteComparison(w, view.format, comparison, o)
			})
			if err != nil {
				return err
			}
			return view.once(cmd, exitFor(comparison.Verdict))
		},
	}
	view.register(cmd, viewFormats, report.Table)
	return cmd
}
