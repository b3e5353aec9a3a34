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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}
