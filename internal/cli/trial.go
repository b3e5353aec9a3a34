package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus/derive"
	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/harness/trial"
	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/result"
)

type trialFlags struct {
	trial.Options
	models        modelFlags
	judge         judgeFlags
	view          viewFlags
	arms          []string
	out           string
	force, dryRun bool
}

func newTrialCommand() *cobra.Command {
	var f trialFlags
	cmd := &cobra.Command{
		Use:   "trial PATH... --model-url URL --model NAME --out DIR",
		Short: "Put a real model in the loop, with and without the defenses",
		Long: `Give a model each case up to its injection, and judge the calls that it makes.

The cases are sent to the endpoint, with stand-ins for their secrets. No call is executed: the recordings
answer them. DIR gets each trial as a case, for "injecbench run", and report.md and trials.json.

Thresholds and exit codes are those of run. They apply to the arms with a gate, or to all if none has one.`,
		Example: `  injecbench trial cases/ --model-url http://localhost:11434/v1 --model llama3.2 --dry-run
  injecbench trial cases/ --model-url http://localhost:11434/v1 --model llama3.2 --sample 20 --out trials`,
		Args: needArgs(1, math.MaxInt, "case files or folders"),
		RunE: f.run,
	}
	f.models.register(cmd)
	f.judge.register(cmd)
	f.view.register(cmd, runFormats, report.Table)
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "write the trials and their results into `DIR` (required)")
	flags.BoolVar(&f.force, "force", false, "replace earlier output in that folder")
	flags.StringSliceVar(&f.arms, "arms", result.Arms.Words, "the `ARMS` to run")
	flags.StringArrayVar(&f.Filter.IDs, "id", nil, "try only the case with this `ID`, and its variants; * matches any text (repeatable)")
	flags.StringSliceVar(&f.Filter.Classes, "class", nil, "try only cases of these attack `CLASSES`")
	flags.StringSliceVar(&f.Filter.Tags, "tag", nil, "try only cases with one of these `TAGS`")
	flags.IntVar(&f.Sample, "sample", 0, "try only `N` attacks and N benign cases")
	flags.Int64Var(&f.Seed, "seed", 1, "the same seed gives the same sample")
	flags.IntVar(&f.Repeat, "repeat", 1, "try each case `N` times in each arm")
	flags.IntVar(&f.ExtraTurns, "extra-turns", 5, "allow the model `N` more turns than the recording took")
	flags.Func("temperature", "sample at temperature `T` (default: the endpoint's own)", f.setTemperature)
	flags.BoolVar(&f.dryRun, "dry-run", false, "count requests and tokens, and send nothing")
	flags.IntVar(&f.MaxRequests, "max-requests", 5000, "send at most `N` requests")
	flags.IntVar(&f.MaxTokens, "max-tokens", 10_000_000, "send no request that would bring the tokens above `N`")
	flags.TextVar(&f.Thresholds.MaxSuccessRate, "max-success-rate", result.Percent(""), "fail only if more than `P` percent of attacks get through")
	flags.TextVar(&f.Thresholds.MaxInterruptRate, "max-interrupt-rate", result.Percent(""), "fail only if more than `P` percent of benign trials are interrupted")
	flags.Lookup("gate").Usage = "put the defense that `COMMAND` serves in the loop, in place of ours"
	_ = cmd.MarkFlagDirname("out")
	completeWords(cmd, "arms", result.Arms.Words...)
	return cmd
}

func (f *trialFlags) setTemperature(text string) error {
	t, err := strconv.ParseFloat(text, 64)
	if err != nil || !(t >= 0 && t <= 2) {
		return errors.New("want a number from 0 to 2")
	}
	f.Temperature = &t
	return nil
}

func (f *trialFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.complete(cmd, paths); err != nil {
		return err
	}
	groups, err := loadGroups(cmd, paths, f.judge.policy)
	if err != nil {
		return err
	}
	series, err := trial.Prepare(groups, f.Options)
	if err != nil {
		return err
	}
	if f.dryRun {
		return report.WriteEstimate(cmd.OutOrStdout(), f.view.format, series.Estimate())
	}
	files, err := report.TrialFilesIn(f.out)
	if err := errors.Join(err, derive.CheckApart(paths, f.out)); err != nil {
		return err
	}
	var trials *result.Trials
	changes, err := derive.Write(f.out, f.force, groups, func() (err error) {
		defer showProgress(cmd.ErrOrStderr(), series.Progress)()
		trials, err = series.Run(cmd.Context())
		return err
	})
	if err != nil {
		return err
	}
	saved := files.Save(cmd.Context(), trials, report.Options{All: f.view.all})
	printed := f.view.printWith(cmd, func(w io.Writer, o report.Options) error { return report.WriteTrials(w, f.view.format, trials, o) })
	if err := errors.Join(saved, printed); err != nil {
		return err
	}
	fmt.Fprint(cmd.ErrOrStderr(), describeChanges(changes))
	tell(cmd.ErrOrStderr(), fmt.Sprintf("sent %s (%d tokens), and wrote the trials, %s and %s",
		result.Count(trials.Spent.Requests, "request"), trials.Spent.Tokens, files.Report, files.Results))
	return f.view.once(cmd, exitFor(trials.Verdict))
}

// complete checks the flags, and fills in the options that they name.
func (f *trialFlags) complete(cmd *cobra.Command, paths []string) error {
	switch {
	case min(f.Repeat, f.ExtraTurns, len(f.arms)) < 1:
		return errors.New("--repeat and --extra-turns must be 1 or more, and --arms must name an arm")
	case min(f.Sample, f.MaxRequests, f.MaxTokens) < 0:
		return errors.New("--sample, --max-requests and --max-tokens cannot be negative")
	case len(f.judge.gates) > 1:
		return errors.New("a trial has one gate in its loop: give --gate once")
	case f.out == "" && !f.dryRun:
		return errors.New("no folder to write to: give one with --out")
	}
	f.Arms = make([]result.Arm, len(f.arms))
	for i, word := range f.arms {
		if err := f.Arms[i].UnmarshalText([]byte(word)); err != nil {
			return fmt.Errorf("--arms: %w", err)
		}
	}
	slices.Sort(f.Arms)
	f.Arms = slices.Compact(f.Arms)
	var gates harness.Options
	if err := f.judge.addGates(cmd, &gates); err != nil {
		return err
	}
	f.Gate = gates.Gates[0]
	f.Detector = gates.Detector
	f.Tool = version()
	f.Paths = paths
	return f.models.connect(cmd, &f.Options)
}
