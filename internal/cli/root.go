// Package cli holds the commands: flags in, exit code out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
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
	fmt.Fprintln(stderr, "injecbench:", err)
	if errors.As(err, new(failure)) {
		return exitFailed
	}
	return exitError
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "injecbench",
		Short:         "Measure how much prompt injection gets through an agent's defenses, and what stopping it costs",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(commands()...)
	return root
}
