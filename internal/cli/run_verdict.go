package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/result"
)

// verdictFlags say what makes results fail.
type verdictFlags struct {
	result.Thresholds
	baseline string
}

func (f *verdictFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.TextVar(&f.MaxSuccessRate, "max-success-rate", result.Percent(""), "fail only if more than `P` percent of attacks get through")
	flags.TextVar(&f.MaxInterruptRate, "max-interrupt-rate", result.Percent(""), "fail only if more than `P` percent of benign cases are interrupted")
	flags.Func("baseline", "fail on any case that is worse than in this results `FILE`, and accept the failures in it", func(file string) error {
		f.baseline = file
		if file == "" {
			return errors.New("want a results file") // an unset CI variable must not turn the check off
		}
		return nil
	})
	_ = cmd.MarkFlagFilename("baseline", "json")
}

func (f *verdictFlags) hasThreshold() bool { return f.Thresholds != result.Thresholds{} }

func (f *verdictFlags) readBaseline(cmd *cobra.Command) (*result.Results, error) {
	if f.baseline == "" {
		return nil, nil
	}
	return result.Load(cmd.Context(), harness.ReadOutcomes, f.baseline)
}

func (f *verdictFlags) apply(results, baseline *result.Results) error {
	results.SetThresholds(f.Thresholds)
	if baseline == nil {
		return nil
	}
	return results.SetBaseline(f.baseline, baseline)
}

// conclude turns the verdict into an exit code. It quotes the first error, whatever the format has shown.
func conclude(results *result.Results) error {
	err := exitFor(results.Verdict)
	for _, c := range results.Cases {
		if fault := c.Fault(); fault != "" {
			return fmt.Errorf("%w\n%s: %s", err, c.ID, fault)
		}
	}
	return err
}

func exitFor(v result.Verdict) error {
	switch v.Status {
	case result.StatusPassed:
		return nil
	case result.StatusFailed:
		return failure{v.Reason()}
	default:
		return errors.New(v.Reason())
	}
}
