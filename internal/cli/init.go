package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/transcript"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

type initFlags struct {
	to      starter.Destination
	starter starter.Options
}

func newInitCommand() *cobra.Command {
	var f initFlags
	cmd := &cobra.Command{
		Use:   "init [TOOLS-OR-TRANSCRIPTS...]",
		Short: "Write a starter policy, or a small example to run",
		Long: `With no input, write a small commented policy and a few cases that run at once.

Given tool lists (MCP tools/list, OpenAI or Anthropic definitions) or transcripts, write a starter
policy for those tools. Each setting is a commented guess, the stricter one in doubt.`,
		Example: `  injecbench init && injecbench run
  injecbench init tools.json logs/ --trust-user --out cases`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return f.writeExample(cmd)
			}
			return f.writeStarter(cmd, paths)
		},
	}
	cmd.Flags().StringVar(&f.to.Dir, "out", "", "write into `DIR` (default: corpora/example for the example, else the working folder)")
	cmd.Flags().BoolVar(&f.to.Force, "force", false, "replace files that exist, edited or not")
	registerStarterFlags(cmd, &f.starter)
	return cmd
}

func registerStarterFlags(cmd *cobra.Command, o *starter.Options) {
	cmd.Flags().BoolVar(&o.TrustUser, "trust-user", false, "let the user's words authorise actions, as for a personal assistant")
	cmd.Flags().BoolVar(&o.TrustAnnotations, "trust-annotations", false, "let an MCP server's own hints lower the impact of its tools")
}

func (f *initFlags) writeExample(cmd *cobra.Command) error {
	f.to.Dir = cmp.Or(f.to.Dir, filepath.Join("corpora", "example"))
	policy, cases, err := f.to.WriteExample()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s and %s.\nNext: injecbench run %s\n", inert.Line(policy), inert.Line(cases), inert.Line(f.to.Dir))
	return err
}

func (f *initFlags) writeStarter(cmd *cobra.Command, paths []string) error {
	if _, err := f.to.PolicyFile(); err != nil { // before the input is read, which may take long
		return err
	}
	job := importer.Job{Paths: paths, Progress: &importer.Progress{}}
	stop := showProgress(cmd.ErrOrStderr(), job.Progress.String)
	draft, summary, err := transcript.Draft(cmd.Context(), job)
	stop()
	if err != nil {
		return err
	}
	if draft.Len() == 0 {
		fmt.Fprint(cmd.ErrOrStderr(), describeSkipped(summary.Skipped))
		return errors.New("found no tools: give an MCP, OpenAI or Anthropic tool list, or transcripts with tool calls, as JSON")
	}
	file, err := f.to.WritePolicy(draft, f.starter)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s with %s. Each setting is a guess: review them all.\n%s%s",
		inert.Line(file), result.Count(draft.Len(), "tool"), describeSkipped(summary.Skipped), describeNotes(summary.Notes))
	return err
}
