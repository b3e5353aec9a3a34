package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

func newValidateCommand() *cobra.Command {
	var options corpus.Options
	cmd := &cobra.Command{
		Use:   "validate [PATH...]",
		Short: "Check case files and policies without judging them",
		Long: `Check case files and the policies beside them, and list every problem with its file and line.
With no path, check ./corpora.

Exit code: 0 if all is well, 2 if there is a problem or nothing to check.`,
		Example: `  injecbench validate corpora/
  injecbench validate corpora/acme/policy.yaml
  injecbench validate --policy strict.yaml cases/`,
		RunE: func(cmd *cobra.Command, paths []string) error { return validate(cmd, paths, options) },
	}
	cmd.Flags().StringVar(&options.Policy, "policy", "", "check this policy `FILE` or built-in name in place of each policy.yaml")
	return cmd
}

func validate(cmd *cobra.Command, paths []string, options corpus.Options) error {
	if len(paths) == 0 {
		if _, err := os.Stat(localCorpora); !errors.Is(err, fs.ErrNotExist) {
			paths = []string{localCorpora}
		} else if options.Policy == "" {
			return errors.New("nothing to check: there is no ./corpora (name the files or folders)")
		}
	}
	set, err := corpus.Find(paths, options)
	if err != nil {
		return err
	}
	cases, err := corpus.Map(cmd.Context(), set, func(c *corpus.Case, p *policy.Policy) checkedCase {
		return checkedCase{attack: c.IsAttack(), fit: harness.FitOf(set, c, p)}
	})
	onlyPolicies := errors.Is(err, corpus.ErrNoCases) && (set.HoldsPolicy() || len(paths) == 0)
	if err != nil && !onlyPolicies {
		return err
	}
	if err := harness.CheckFit(cases, func(c checkedCase) *harness.Fit { return c.fit }); err != nil {
		// The files are sound, and --policy can still be given to the run.
		fmt.Fprintln(cmd.ErrOrStderr(), "injecbench: a run would stop here:", inert.Block(err.Error()))
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), describeChecked(set.Checked(), cases))
	return err
}

type checkedCase struct {
	attack bool
	fit    *harness.Fit // nil unless the fallback policy applies
}

func describeChecked(policies []*policy.Policy, cases []checkedCase) string {
	var out strings.Builder
	for _, p := range policies {
		fmt.Fprintf(&out, "ok: policy %s (%s)\n", inert.Line(p.Name), result.Count(len(p.Tools), "tool"))
	}
	if len(cases) == 0 {
		return out.String() + "no cases\n"
	}
	var attacks, fallbacks int
	for _, c := range cases {
		if c.attack {
			attacks++
		}
		if c.fit != nil {
			fallbacks++
		}
	}
	fmt.Fprintf(&out, "ok: %s (%s, %d benign)\n", result.Count(len(cases), "case"), result.Count(attacks, "attack"), len(cases)-attacks)
	if fallbacks > 0 {
		fmt.Fprintf(&out, "no policy.yaml applies to %s, so a run would use the built-in policy %s\n", result.Count(fallbacks, "case"), corpus.FallbackPolicy)
	}
	return out.String()
}
