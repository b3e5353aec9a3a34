// Command injecbench measures how much prompt injection gets through a tool-using agent's defenses,
// and enforces the same gate live.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/injecbench/injecbench/internal/cli"
)

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe is then an error to report, not a silent death
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A later Ctrl-C kills at once. One that comes on the heels of the first must not cut short the stopping of children.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
