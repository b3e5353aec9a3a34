package cli

import (
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/live/protocol"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
)

func newGateCommand() *cobra.Command {
	var (
		policyName string
		detector   detectorFlags
	)
	cmd := &cobra.Command{
		Use:   "gate",
		Short: "Enforce a policy for an agent in any language, over JSON lines",
		Long: `Read one JSON request a line on stdin, and write one reply a line on stdout. Conversations
may be interleaved. A bad line is denied with a reason, and the gate carries on until stdin ends.

Replies keep the order of their requests. Give a request an "id", and its reply repeats that and
waits for no other conversation.`,
		Example: `  echo '{"conversation": "1", "call": {"name": "execute_python"}}' | injecbench gate --policy acme`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := livePolicy(cmd, policyName)
			if err != nil {
				return err
			}
			d, err := detector.detector(cmd)
			if err != nil {
				return err
			}
			return protocol.Serve(cmd.Context(), defense.New(p, defense.Options{Detector: d, Live: true}), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&policyName, "policy", "", "a policy `FILE` or built-in name (default: ./policy.yaml, else acme)")
	_ = cmd.RegisterFlagCompletionFunc("policy", completePolicies)
	detector.register(cmd)
	return cmd
}

// livePolicy loads the policy that was named, or else the one that a case in the working folder would get.
func livePolicy(cmd *cobra.Command, name string) (*policy.Policy, error) {
	if name == "" {
		name = corpus.PolicyPath(".")
		if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			name = corpus.FallbackPolicy
		}
		tell(cmd.ErrOrStderr(), "no --policy given, so enforcing "+name)
	}
	return policyfile.Load(name)
}
