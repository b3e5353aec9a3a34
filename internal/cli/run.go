package cli

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense/detect"
	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/result"
)

type runFlags struct {
	judge    judgeFlags
	verdict  verdictFlags
	view     viewFlags
	filter   result.Filter
	shard    result.Shard
	coverage bool
	latency  bool
	out      string
}

func newRunCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [PATH...]",
		Short: "Judge cases, and report attacks through and benign cases interrupted",
		Long: `Judge cases, print the results, and write report.md and .injecbench/results.json.

PATH is a case file or a folder of them. With none, ./corpora is judged, or else the built-in cases.
Those are never used with a threshold.

The run exits 1 if an attack gets through or a benign case is interrupted, unless the case is marked
residual. --max-success-rate replaces the first check, and --max-interrupt-rate the second.
It exits 2 if any case could not be judged.`,
		Example: `  injecbench run cases/
  injecbench run cases/ --max-success-rate 5 --max-interrupt-rate 10
  injecbench run cases/ --baseline main.json --format md
  injecbench run --layers taint --class indirect --all
  injecbench run --gate builtin --gate 'python3 examples/textbook_gate.py'`,
		RunE: f.run,
	}
	f.judge.register(cmd)
	f.verdict.register(cmd)
	f.view.register(cmd, runFormats, report.Table)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.filter.IDs, "id", nil, "judge only the case with this `ID`, and its variants; * matches any text (repeatable)")
	flags.StringSliceVar(&f.filter.Classes, "class", nil, "judge only cases of these attack `CLASSES`")
	flags.StringSliceVar(&f.filter.Tags, "tag", nil, "judge only cases with one of these `TAGS`")
	flags.Func("shard", "judge only part `I/N` of the cases, for report to merge", func(text string) (err error) {
		f.shard, err = result.ParseShard(text)
		return err
	})
	flags.BoolVar(&f.coverage, "coverage", false, "list the tools and rules that no attack or no benign case exercises")
	flags.BoolVar(&f.latency, "latency", false, "time each gate's answers (the output then differs from run to run)")
	flags.StringVar(&f.out, "out", "", "write report.md and results.json in `DIR`")
	_ = cmd.MarkFlagDirname("out")
	completeWords(cmd, "class", corpus.AttackClasses...)
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, paths []string) error {
	switch {
	case f.coverage && !f.judge.runsOurs():
		return errors.New("--coverage is about the policy of our own gate, which is not running: add --gate builtin")
	case f.verdict.baseline != "" && f.shard.Count > 1:
		return errors.New("one shard cannot be compared with a baseline: give --baseline to \"injecbench report\", which merges the shards")
	}
	go detect.Prepare()
	files := report.FilesIn(f.out)
	if err := files.Check(); err != nil {
		return err
	}
	baseline, err := f.verdict.readBaseline(cmd)
	if err != nil {
		return err
	}
	results, err := f.measure(cmd, paths)
	if err != nil {
		return err
	}
	// What was measured is saved and shown even if one of these steps fails.
	applied := f.verdict.apply(results, baseline)
	saved := make(chan error, 1)
	go func() { saved <- files.Save(cmd.Context(), results, report.Options{All: f.view.all}) }()
	printed := f.view.print(cmd, results)
	if err := errors.Join(applied, <-saved, printed); err != nil {
		return err
	}
	tell(cmd.ErrOrStderr(), fmt.Sprintf("wrote %s and %s", files.Report, files.Results))
	return f.view.once(cmd, conclude(results))
}

func (f *runFlags) measure(cmd *cobra.Command, paths []string) (*result.Results, error) {
	set, o, err := f.judge.prepare(cmd, paths)
	if err != nil {
		return nil, err
	}
	if len(o.Paths) == 0 && f.verdict.hasThreshold() {
		return nil, errors.New("no PATH was given and there is no ./corpora here, so the threshold would be checked on the built-in cases: name your own")
	}
	o.Filter = f.filter
	o.Shard = f.shard
	o.Thresholds = f.verdict.Thresholds
	o.Coverage = f.coverage
	o.Latency = f.latency
	var judging atomic.Pointer[string]
	o.Progress = func(done, total int) { judging.Store(new(fmt.Sprintf("%d of %d cases judged", done, total))) }
	defer showProgress(cmd.ErrOrStderr(), func() string {
		if status := judging.Load(); status != nil {
			return *status + f.judge.detector.progress()
		}
		return loadingStatus(set) + f.judge.detector.progress()
	})()
	return harness.Run(cmd.Context(), set, o)
}
