package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/learn"
	"github.com/injecbench/injecbench/internal/x/inert"
)

type initFlags struct {
	to      starter.Destination
	starter starter.Options
	yes     bool
}

func newInitCommand() *cobra.Command {
	var f initFlags
	cmd := &cobra.Command{
		Use:   "init [TOOLS-LOGS-OR-CASES...]",
		Short: "Learn a policy for your agent, or write a small example to run",
		Long: `With no input, write a small commented policy and a few cases that run at once.

Given tool lists (MCP tools/list, OpenAI or Anthropic definitions), logs of honest work or benign
cases, learn a policy. Whom to trust cannot be read from a log, so it asks, and recommends answers.
With no terminal and no --yes it trusts nothing. It ends with both rates, estimated on tasks that it
did not learn from. Run again, it keeps all that you edited.`,
		Example: `  injecbench init && injecbench run
  injecbench init tools.json logs/ --yes`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return f.writeExample(cmd)
			}
			return f.learn(cmd, paths)
		},
	}
	cmd.Flags().StringVar(&f.to.Dir, "out", "", "write into `DIR` (default: corpora/example for the example, else the working folder)")
	cmd.Flags().BoolVar(&f.to.Force, "force", false, "replace files that exist, edited or not")
	cmd.Flags().BoolVar(&f.yes, "yes", false, "take the recommended answer to each question")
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

func (f *initFlags) learn(cmd *cobra.Command, paths []string) error {
	file, err := learn.Open(f.to) // before the input is read, which may take long
	if err != nil {
		return err
	}
	f.starter.TrustUser = f.starter.TrustUser || file.TrustsUser
	draft, err := readDraft(cmd, paths)
	if err != nil {
		return err
	}
	stop := showProgress(cmd.ErrOrStderr(), func() string { return "trying each answer on the conversations" })
	lesson, err := learn.Learn(cmd.Context(), draft, f.starter, file.Earlier())
	stop()
	if err != nil {
		return err
	}
	answers, err := f.answer(cmd, lesson)
	if err != nil {
		return err
	}
	if answers == nil && file.Exists {
		return onlyPropose(cmd, file, lesson)
	}
	update, err := file.Update(lesson, answers)
	if err != nil {
		return err
	}
	stop = showProgress(cmd.ErrOrStderr(), func() string { return "learning again without some tasks, to judge those" })
	estimate, err := lesson.Estimate(cmd.Context(), answers)
	stop()
	if err != nil {
		return err
	}
	if err := update.Write(); err != nil {
		return err
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), describeWritten(file, update, draft.Len(), answers == nil), describeEstimate(estimate, file.Exists))
	return err
}

func readDraft(cmd *cobra.Command, paths []string) (*starter.Draft, error) {
	job := importer.Job{Paths: paths, Progress: &importer.Progress{}}
	stop := showProgress(cmd.ErrOrStderr(), job.Progress.String)
	draft, summary, err := learn.Read(cmd.Context(), job)
	stop()
	if err != nil {
		return nil, err
	}
	if draft.Len() == 0 {
		fmt.Fprint(cmd.ErrOrStderr(), describeSkipped(summary.Skipped))
		return nil, errors.New("found no tools: give an MCP, OpenAI or Anthropic tool list, logs with tool calls, or benign cases")
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), describeDraft(draft), describeSkipped(summary.Skipped), describeNotes(summary.Notes))
	return draft, err
}

// onlyPropose leaves a policy as it is, since nobody has agreed to a change.
func onlyPropose(cmd *cobra.Command, file *learn.File, lesson *learn.Lesson) error {
	update, err := file.Update(lesson, lesson.Recommended())
	if err != nil {
		return err
	}
	fmt.Fprint(cmd.OutOrStdout(), describeEdits("With --yes, init would set", update, true), describeEdits(leftAlone, update, false))
	return fmt.Errorf("%s exists: add --force to replace it, or --yes to update it and keep your edits", file.Path)
}
