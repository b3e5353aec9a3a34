package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/derive"
	"github.com/injecbench/injecbench/internal/harness"
)

// deriveFlags are those of the commands that make a folder of cases from other cases.
type deriveFlags struct {
	out, policy string
	seed        int64
	force       bool
}

func (f *deriveFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.out, "out", "", "write the cases into `DIR` (required)")
	cmd.Flags().StringVar(&f.policy, "policy", "", "a policy `FILE` or built-in name for every case (default: the nearest policy.yaml)")
	cmd.Flags().Int64Var(&f.seed, "seed", 1, "the same seed gives the same bytes")
	cmd.Flags().BoolVar(&f.force, "force", false, "replace earlier output in that folder")
}

// derive loads the cases, has fill make the new ones, and prints the summary that it returns.
func (f *deriveFlags) derive(cmd *cobra.Command, paths []string, fill func([]*derive.Group) (string, error)) error {
	if len(paths) == 0 {
		return fmt.Errorf("name the case files or folders: %s", cmd.UseLine())
	}
	if err := derive.CheckApart(paths, f.out); err != nil {
		return err
	}
	groups, err := loadGroups(cmd, paths, f.policy)
	if err != nil {
		return err
	}
	var summary string
	changes, err := derive.Write(f.out, f.force, groups, func() (err error) {
		summary, err = fill(groups)
		return err
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), summary, describeChanges(changes))
	return err
}

func loadGroups(cmd *cobra.Command, paths []string, chosen string) ([]*derive.Group, error) {
	set, err := corpus.Find(paths, corpus.Options{Policy: chosen})
	if err != nil {
		return nil, err
	}
	stop := showProgress(cmd.ErrOrStderr(), func() string { return loadingStatus(set) })
	groups, err := derive.Load(cmd.Context(), set)
	stop()
	if err != nil {
		return nil, err
	}
	for _, g := range groups {
		if g.Policy != set.Fallback() {
			continue
		}
		// Once the new folder names the fallback policy, a run takes it for the cases' own.
		if err := harness.CheckFit(g.Cases, func(c *corpus.Case) *harness.Fit { return harness.FitOf(set, c, g.Policy) }); err != nil {
			return nil, err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "injecbench: some cases have no policy, so the built-in %s applies to them\n", corpus.FallbackPolicy)
	}
	return groups, nil
}
