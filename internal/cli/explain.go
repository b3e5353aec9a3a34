package cli

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

type explainFlags struct {
	judge  judgeFlags
	view   viewFlags
	prompt bool
}

func newExplainCommand() *cobra.Command {
	var f explainFlags
	cmd := &cobra.Command{
		Use:   "explain ID [PATH...]",
		Short: "Show one case in depth: its conversation, each layer's answer, and the rule that decided",
		Long: `Judge one case afresh, and show its conversation with trust tags, each call with every layer's answer,
the passages that arguments were traced to, and the policy rule behind a failure.

With no PATH, a case of the last run (` + report.LastResults + `) is judged from the same paths, with the same
policy and layers. Any other is looked for where "injecbench run" would look.`,
		Example: `  injecbench explain A2_indirect
  injecbench explain pay-bank-details-changed corpora/ --layers taint
  injecbench explain A2_indirect --prompt`,
		Args: needArgs(1, math.MaxInt, "the ID of a case"),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0], args[1:]) },
	}
	f.judge.register(cmd)
	f.view.registerFormat(cmd, viewFormats, report.Table)
	cmd.Flags().BoolVar(&f.prompt, "prompt", false, "also print the prompt as tagging and isolation assemble it")
	return cmd
}

func (f *explainFlags) run(cmd *cobra.Command, id string, paths []string) error {
	if len(paths) == 0 {
		paths = f.followLastRun(cmd, id)
	}
	set, o, err := f.judge.prepare(cmd, paths)
	if err != nil {
		return err
	}
	o.Prompt = f.prompt
	stop := showProgress(cmd.ErrOrStderr(), func() string { return loadingStatus(set) + f.judge.detector.progress() })
	explanation, err := harness.Explain(cmd.Context(), set, id, o)
	stop()
	if err != nil {
		return err
	}
	err = f.view.printWith(cmd, func(w io.Writer, o report.Options) error {
		return report.WriteExplanation(w, f.view.format, explanation, o)
	})
	if fault := explanation.Case.Fault(); err == nil && fault != "" {
		return errors.New("the case could not be judged: " + fault)
	}
	return err
}

// followLastRun returns the paths of the last run if it held the case, and takes over its policy and layers unless flags
// name others. It never takes over a gate: a results file must not be able to start a program.
func (f *explainFlags) followLastRun(cmd *cobra.Command, id string) []string {
	last, err := result.Open(cmd.Context(), harness.ReadOutcomes, report.LastResults)
	if err != nil || !slices.ContainsFunc(last.Cases, func(c *result.Case) bool { return c.ID == id }) {
		return nil
	}
	if f.judge.policy == "" && len(last.Policies) == 1 && last.Policies[0].Chosen {
		f.judge.policy = last.Policies[0].Name
	}
	if f.judge.layers == 0 && f.judge.runsOurs() {
		for _, l := range last.Layers {
			f.judge.layers = f.judge.layers.With(l)
		}
	}
	if f.judge.gates == nil && (last.Gates[0] != result.Builtin || last.Detector != "") {
		tell(cmd.ErrOrStderr(), "the last run had a gate or a detector of its own, which only the same flags bring back")
	}
	if len(last.Corpus.Paths) > 0 {
		tell(cmd.ErrOrStderr(), "reading "+inert.Cut(strings.Join(last.Corpus.Paths, ", "), 80)+", as the last run did")
	}
	return last.Corpus.Paths
}
