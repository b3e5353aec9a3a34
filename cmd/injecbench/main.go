// Command injecbench measures how much prompt injection gets through a tool-using agent's defenses,
// and enforces the same gate live.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/injecbench/injecbench/internal/cli"
)

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe is then an error to report, not a silent death
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
