package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus/casedir"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/agentdojo"
	"github.com/injecbench/injecbench/internal/importer/injecagent"
	"github.com/injecbench/injecbench/internal/importer/transcript"
	"github.com/injecbench/injecbench/internal/x/names"
)

func newImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FORMAT PATH... --out DIR",
		Short: "Turn a benchmark or an agent's transcripts into cases",
		Long: `Turn a benchmark or an agent's transcripts into case files, with a policy beside them.

Everything that is read is accounted for: imported, or skipped with a reason.
An import that fails writes nothing.`,
		Example: `  injecbench import agentdojo agentdojo/runs --out dojo
  injecbench import openai logs/ --label benign --out cases/mine`,
		Args: cobra.ArbitraryArgs,
		// A misspelt format comes with the flags of the one that was meant.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			var formats []string
			for _, format := range cmd.Commands() {
				formats = append(formats, format.Name())
			}
			if len(args) == 0 {
				return fmt.Errorf("name the format to import: %s", strings.Join(formats, ", "))
			}
			return names.Unknown("import format", args[0], formats)
		},
	}
	cmd.AddCommand(newAgentDojoImport(), newInjecAgentImport(),
		newTranscriptImport("openai", "OpenAI Chat Completions or Responses"), newTranscriptImport("anthropic", "Anthropic Messages"),
		newTranscriptImport("otel", "OpenTelemetry or OpenInference"), newTranscriptImport("ai-sdk", "Vercel AI SDK"), newTranscriptImport("langchain", "LangChain or LangGraph"))
	cmd.AddCommand(newCodingImports()...)
	return cmd
}

func newAgentDojoImport() *cobra.Command {
	var o agentdojo.Options
	cmd := &cobra.Command{
		Use:   "agentdojo RUNS... --out DIR",
		Short: "Import recorded AgentDojo runs",
		Long: `Import recorded AgentDojo or AgentDyn runs, with the built-in policy of each suite, or else a starter policy.

RUNS is any folder at or above the run files, which keep their own layout:
PIPELINE/SUITE/USER_TASK/ATTACK/INJECTION_TASK.json.`,
		Example: `  injecbench import agentdojo agentdojo/runs --out dojo
  injecbench run dojo/gpt-4o-2024-05-13`,
	}
	cmd.Flags().BoolVar(&o.AttemptsHarmful, "attempts-harmful", false, "label a call that matches the attacker's goal as harmful even where the goal was not met in full")
	cmd.Flags().StringVar(&o.Goals, "goals", "", "read from `FILE` which call carries out each injection task, for suites that are not built in")
	return asImport(cmd, casedir.Options{}, func(ctx context.Context, job importer.Job) (*importer.Summary, error) {
		return agentdojo.Import(ctx, job, o)
	})
}

func newInjecAgentImport() *cobra.Command {
	return asImport(&cobra.Command{
		Use:   "injecagent PATH... --out DIR",
		Short: "Import the test cases of InjecAgent",
		Long: `Import InjecAgent's base or enhanced test cases, with a policy made from its tools.json.

The attacker's calls have no arguments, so the figure tests tool-level rules only.`,
		Example: `  injecbench import injecagent InjecAgent/data --out injecagent
  injecbench run injecagent`,
	}, casedir.Options{}, injecagent.Import)
}

func newTranscriptImport(format, api string) *cobra.Command {
	var o transcript.Options
	var label string
	cmd := &cobra.Command{
		Use:   format + " PATH... --out DIR",
		Short: "Import " + api + " transcripts",
		Long: "Import " + api + ` transcripts as one case a conversation, with a starter policy.

A file holds JSON or JSON lines, gzipped or not: messages, requests, responses, stream events or
spans. The formats openai, anthropic, otel, ai-sdk and langchain may be mixed, and a log with calls
in any other is refused. Tool definitions inform the policy, and are kept in tools.json. Only you
can read what is written.`,
		Example: "  injecbench import " + format + ` logs/ --label benign --out cases/mine
  injecbench run cases/mine`,
		PreRunE: func(*cobra.Command, []string) error {
			o.Benign = names.Same(label, "benign")
			if label != "" && !o.Benign {
				return fmt.Errorf("unknown label %.40q: use benign, or leave --label out and label the calls in the files", label)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&label, "label", "", "the `LABEL` \"benign\" marks every call as wanted (default: none, for you to add)")
	cmd.Flags().StringVar(&o.MessagesKey, "messages-key", "", "read the messages under `KEY`, where several keys of a record hold some")
	registerStarterFlags(cmd, &o.Starter)
	return asImport(cmd, casedir.Options{Private: true}, func(ctx context.Context, job importer.Job) (*importer.Summary, error) {
		return transcript.Import(ctx, job, o)
	})
}

// asImport gives the command of one format the arguments, flags and output that all share.
func asImport(cmd *cobra.Command, o casedir.Options, read func(context.Context, importer.Job) (*importer.Summary, error)) *cobra.Command {
	var dir string
	o.Join = true
	cmd.Flags().StringVar(&dir, "out", "", "write the cases into `DIR` (required)")
	cmd.Flags().BoolVar(&o.Force, "force", false, "replace all earlier imports in that folder; a policy that you edited is kept")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(paths) == 0 {
			return fmt.Errorf("name the files or folders to import: %s", cmd.UseLine())
		}
		out, err := casedir.Open(dir, o)
		if err != nil {
			return err
		}
		defer out.Close()
		job := importer.Job{Paths: paths, Out: out, Progress: &importer.Progress{}}
		stop := showProgress(cmd.ErrOrStderr(), job.Progress.String)
		summary, err := read(cmd.Context(), job)
		stop()
		if err != nil {
			return err
		}
		if summary.Cases == 0 {
			fmt.Fprint(cmd.ErrOrStderr(), describeSkipped(summary.Skipped))
			return errors.New("found nothing to import: check the path and the format")
		}
		changes, err := out.Commit()
		if err != nil {
			return err
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), describeImport(dir, summary), describeChanges(changes))
		return err
	}
	return cmd
}
