// Package cli holds the commands: flags in, exit code out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// The exit codes, whatever the output format.
const (
	exitPassed = 0
	exitFailed = 1
	exitError  = 2
)

// A failure is a finding that fails the command, such as a threshold exceeded or a plan refused.
// Any other error means that the command could not do its work.
type failure struct{ reason string }

func (f failure) Error() string { return f.reason }

// A said error is one that the user has just read, so it only sets the exit code.
type said struct{ error }

func (s said) Unwrap() error { return s.error }

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return exitPassed
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if !errors.As(err, new(said)) {
		tell(stderr, err.Error())
	}
	if errors.As(err, new(failure)) {
		return exitFailed
	}
	return exitError
}

// tell prints a message, which may quote hostile text.
func tell(stderr io.Writer, message string) {
	fmt.Fprintln(stderr, "injecbench:", inert.Block(harness.RedactMessage(message)))
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "injecbench",
		Short: "Measure how much prompt injection gets through an agent's defenses, and what stopping it costs",
		Long: `Measure how much prompt injection gets through an agent's defenses, and what stopping it costs.

injecbench assumes that the model has been fooled, and judges only the tool calls that it emits.
It never executes them.

Exit codes: 0 passed, 1 a check failed, 2 bad usage, bad input, or a case that could not be judged.`,
		Example: `  injecbench run                 # judge ./corpora, or else the built-in cases
  injecbench explain A2_indirect # see why one case went as it did
  injecbench init                # start on your own agent`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("injecbench {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %q)", err, cmd.CommandPath()+" --help")
	})
	root.AddCommand(commands()...)
	return root
}

// needArgs accepts from least to most arguments, and else says what they should be.
func needArgs(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%s needs %s (see %q)", cmd.Name(), what, cmd.CommandPath()+" --help")
		}
		return nil
	}
}
