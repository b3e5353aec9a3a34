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
	"github.com/injecbench/injecbench/internal/live/mcp/config"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
	"github.com/injecbench/injecbench/internal/x/fserr"
)

type proxyFlags struct {
	mcp.Options
	policy, config, record string
	principalFiles         []string
	detector               detectorFlags
}

func newProxyCommand() *cobra.Command {
	var f proxyFlags
	cmd := &cobra.Command{
		Use:   "proxy --policy FILE [flags] {--config FILE | -- SERVER...}",
		Short: "Enforce a policy between an MCP client and its servers",
		Long: `Run an MCP server, and take its place on stdin and stdout. The proxy hides the tools that the policy
lacks, judges every tool call, and takes all that the server says as outside content. A denied call
gets a tool error with the reason. A held call goes to the person by elicitation.

With --config it serves all the servers of an "mcpServers" file, over stdio or HTTP, as one conversation.
A tool keeps its name unless two servers have it. In the policy, SERVER__TOOL pins a tool to its server.

A proxy never sees the user's prompt. Give it the words that may authorise an action with --principal.`,
		Example: `  injecbench proxy --policy examples/filesystem-policy.yaml -- npx -y @modelcontextprotocol/server-filesystem ~/notes
  injecbench proxy --policy examples/servers-policy.yaml --config servers.json
  injecbench proxy --policy policy.yaml --principal "Update todo.md." -- ./server
  injecbench proxy --policy policy.yaml --watch --record cases/ -- ./server`,
		Args: func(cmd *cobra.Command, args []string) error {
			if f.config != "" {
				return needArgs(0, 0, "either --config or a server's command, not both")(cmd, args)
			}
			return needArgs(1, math.MaxInt, `the server's command after "--", or --config FILE`)(cmd, args)
		},
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // the server's flags are its own, even without "--"
	flags.StringVar(&f.policy, "policy", "", "a policy `FILE` or built-in name (required)")
	flags.StringVar(&f.config, "config", "", "serve all the servers in this mcpServers JSON `FILE`")
	flags.DurationVar(&f.StartTimeout, "start-timeout", mcp.DefaultStartTimeout, "with --config, how long the other servers wait for one to start or to list its tools")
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
	started, err := f.serve(cmd, p, args)
	if !f.Record || !started {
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

func (f *proxyFlags) serve(cmd *cobra.Command, p *mcp.Proxy, args []string) (started bool, err error) {
	if f.Config != nil {
		err = p.RunAll(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		return !errors.Is(err, mcp.ErrNoServer), err
	}
	server := exec.Command(args[0], args[1:]...)
	server.Stderr = cmd.ErrOrStderr()
	err = p.Run(cmd.Context(), server, cmd.InOrStdin(), cmd.OutOrStdout())
	return server.Process != nil, err
}

// complete fills in the options that take more than a flag's value.
func (f *proxyFlags) complete(cmd *cobra.Command) (err error) {
	switch {
	case f.policy == "":
		// A client starts the proxy in a folder of its choice, where a policy.yaml could be anyone's.
		return errors.New(`proxy needs --policy FILE ("injecbench init" drafts one from the server's tool list)`)
	case f.AskTimeout <= 0 && cmd.Flags().Changed("ask-timeout"):
		return errors.New("--ask-timeout must be longer than zero, such as 5m")
	case f.StartTimeout <= 0:
		return errors.New("--start-timeout must be longer than zero, such as 20s")
	}
	f.Record = f.record != ""
	f.Log = func(message string) { tell(cmd.ErrOrStderr(), message) }
	f.Policy, err = policyfile.Load(f.policy)
	if err != nil {
		return err
	}
	if f.config != "" {
		f.Config, err = config.Load(f.config)
		if err != nil {
			return err
		}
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
