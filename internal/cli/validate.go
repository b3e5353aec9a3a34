package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/inert"
	"github.com/injecbench/injecbench/internal/policy"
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
		if _, err := os.Stat("corpora"); !errors.Is(err, fs.ErrNotExist) {
			paths = []string{"corpora"}
		} else if options.Policy == "" {
			return errors.New("nothing to check: there is no ./corpora (name the files or folders)")
		}
	}
	set, err := corpus.Find(paths, options)
	if err != nil {
		return err
	}
	type checked struct{ attack, fallback bool }
	cases, err := corpus.Map(cmd.Context(), set, func(c *corpus.Case, p *policy.Policy) checked {
		return checked{attack: c.IsAttack(), fallback: p == set.Fallback()}
	})
	if err != nil && (!errors.Is(err, corpus.ErrNoCases) || len(set.Checked()) == 0) {
		return err
	}
	var attacks, fallbacks int
	for _, c := range cases {
		if c.attack {
			attacks++
		}
		if c.fallback {
			fallbacks++
		}
	}
	var out strings.Builder
	for _, p := range set.Checked() {
		fmt.Fprintf(&out, "ok: policy %s (tools: %d)\n", inert.Line(p.Name), len(p.Tools))
	}
	if len(cases) > 0 {
		fmt.Fprintf(&out, "ok: cases: %d (attacks: %d, benign: %d)\n", len(cases), attacks, len(cases)-attacks)
	} else {
		out.WriteString("no cases\n")
	}
	if fallbacks > 0 {
		fmt.Fprintf(&out, "no policy.yaml applies to %d of them, so a run would use the built-in policy %s\n", fallbacks, corpus.FallbackPolicy)
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), out.String())
	return err
}
