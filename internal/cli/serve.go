package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/importer/jsonlog"
	"github.com/injecbench/injecbench/internal/live/http"
)

type serveFlags struct {
	policy, address   string
	bodyMiB, cacheMiB int
	timeout           time.Duration
	detector          detectorFlags
}

func newServeCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Enforce a policy over HTTP, for an agent that runs as a service",
		Long: `Answer POST /v1/check, which takes a transcript and judges the calls of its last message.

Every call counts as following outside content, unless the request has "complete": true.
"approved" lists the ids of calls that a person agreed to. Any replica gives the same answer.
Decisions are logged on stdout. There are also GET /healthz and GET /metrics.

An address off loopback needs a token in ` + http.TokenVariable + `, which clients send as a bearer token.`,
		Example: `  injecbench serve --policy policy.yaml
  curl --json @transcript.json http://127.0.0.1:8471/v1/check`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.serve(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.policy, "policy", "", "a policy `FILE` or built-in name (default: ./policy.yaml, else acme)")
	_ = cmd.RegisterFlagCompletionFunc("policy", completePolicies)
	flags.StringVar(&f.address, "listen", "127.0.0.1:8471", "listen on `ADDRESS`; port 0 picks a free one")
	flags.IntVar(&f.bodyMiB, "max-request", 16, "refuse a request of more than this many `MiB`")
	flags.IntVar(&f.cacheMiB, "cache", 512, "keep recent conversations in at most this many `MiB`, which only saves time")
	flags.DurationVar(&f.timeout, "timeout", 30*time.Second, "time allowed to read and judge one request")
	f.detector.register(cmd)
	return cmd
}

func (f *serveFlags) serve(cmd *cobra.Command) error {
	const mostMiB = jsonlog.MaxBytes >> 20
	switch {
	case f.bodyMiB < 1 || f.bodyMiB > mostMiB:
		return fmt.Errorf("--max-request must be from 1 to %d", mostMiB)
	case f.cacheMiB < 0:
		return errors.New("--cache must be 0 or more")
	case f.timeout <= 0:
		return errors.New("--timeout must be more than 0")
	}
	p, err := livePolicy(cmd, f.policy)
	if err != nil {
		return err
	}
	detector, err := f.detector.detector(cmd)
	if err != nil {
		return err
	}
	server := http.New(http.Options{
		Policy: p, Detector: detector, Token: strings.TrimSpace(os.Getenv(http.TokenVariable)), Log: cmd.OutOrStdout(),
		MaxBodyBytes: int64(f.bodyMiB) << 20, CacheBytes: f.cacheMiB << 20, Timeout: f.timeout,
	})
	listener, err := server.Listen(f.address)
	if err != nil {
		return err
	}
	tell(cmd.ErrOrStderr(), "listening on http://"+listener.Addr().String())
	return server.Serve(cmd.Context(), listener)
}
