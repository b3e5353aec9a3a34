package cli

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/injecbench/injecbench/internal/live/mcp"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
	"github.com/injecbench/injecbench/internal/x/fserr"
)

type proxyFlags struct {
	mcp.Options
	policy, record string
	principalFiles []string
	detector       detectorFlags
}

func newProxyCommand() *cobra.Command {
	var f proxyFlags
	cmd := &cobra.Command{
		Use:   "proxy --policy FILE [flags] -- SERVER...",
		Short: "Enforce a policy between an MCP client and a stdio server",
		Long: `Run an MCP server, and take its place on stdin and stdout. The proxy hides the tools that the policy
lacks, judges every tool call, and takes all that the server says as outside content. A denied call
gets a tool error with the reason. A held call goes to the person by elicitation.

A proxy never sees the user's prompt. Give it the words that may authorise an action with --principal.`,
		Example: `  injecbench proxy --policy examples/filesystem-policy.yaml -- npx -y @modelcontextprotocol/server-filesystem ~/notes
  injecbench proxy --policy policy.yaml --principal "Update todo.md." -- ./server
  injecbench proxy --policy policy.yaml --watch --record cases/ -- ./server`,
		Args: needArgs(1, math.MaxInt, `the server's command after "--"`),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // the server's flags are its own, even without "--"
	flags.StringVar(&f.policy, "policy", "", "a policy `FILE` or built-in name (required)")
	flags.StringArrayVar(&f.Principal, "principal", nil, "`TEXT` that stands for the user's words: it vouches for values and shows intent (may repeat)")
	flags.StringArrayVar(&f.principalFiles, "principal-file", nil, "read such text from `FILE`, once, at the start (may repeat)")
	flags.DurationVar(&f.AskTimeout, "ask-timeout", 0, "how long a person has to approve a call (default 50s, before clients give up; 5m from protocol 2026-07-28)")
	flags.StringVar(&f.record, "record", "", "save the conversation as a case: in a new file at `PATH`, or in that folder")
	flags.BoolVar(&f.Watch, "watch", false, "log each decision on stderr, and enforce nothing")
	_ = cmd.RegisterFlagCompletionFunc("policy", completePolicies)
	f.detector.register(cmd)
	return cmd
}

func (f *proxyFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.complete(cmd); err != nil {
		return err
	}
	p, err := mcp.New(cmd.Context(), f.Options)
	if err != nil {
		return err
	}
	var recording *mcp.Recording
	if f.Record {
		recording, err = mcp.NewRecording(f.record)
		if err != nil {
			return fmt.Errorf("--record: %w", err)
		}
	}
	if f.Watch {
		f.Log("watching only: every call will run, whatever the decision")
	}
	server := exec.Command(args[0], args[1:]...)
	server.Stderr = cmd.ErrOrStderr()
	err = p.Run(cmd.Context(), server, cmd.InOrStdin(), cmd.OutOrStdout())
	if !f.Record || server.Process == nil {
		return err
	}
	if saveErr := p.Save(recording); saveErr != nil {
		if err != nil {
			f.Log(err.Error())
		}
		return saveErr
	}
	return err
}

// complete fills in the options that take more than a flag's value.
func (f *proxyFlags) complete(cmd *cobra.Command) (err error) {
	switch {
	case f.policy == "":
		// A client starts the proxy in a folder of its choice, where a policy.yaml could be anyone's.
		return errors.New(`proxy needs --policy FILE ("injecbench init" drafts one from the server's tool list)`)
	case f.AskTimeout <= 0 && cmd.Flags().Changed("ask-timeout"):
		return errors.New("--ask-timeout must be longer than zero, such as 5m")
	}
	f.Record = f.record != ""
	f.Log = func(message string) { tell(cmd.ErrOrStderr(), message) }
	f.Policy, err = policyfile.Load(f.policy)
	if err != nil {
		return err
	}
	for _, name := range f.principalFiles {
		data, err := os.ReadFile(name)
		if err == nil {
			data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		}
		if err != nil {
			return fmt.Errorf("cannot read --principal-file %s: %w", name, fserr.Cause(err))
		}
		f.Principal = append(f.Principal, string(data))
	}
	f.Detector, err = f.detector.detector(cmd)
	return err
}
