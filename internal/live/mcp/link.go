package mcp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"time"

	"github.com/injecbench/injecbench/internal/live/mcp/config"
	"github.com/injecbench/injecbench/internal/live/mcp/remote"
	"github.com/injecbench/injecbench/internal/x/child"
)

// A link carries lines to and from one server.
type link interface {
	Send(line []byte, header http.Header) error
	Receive(handle func(line []byte, unreadable error)) error // until the server ends, and says how it did
	Agree(version string)
	Stop(grace time.Duration)
}

// open starts a server or connects to it. Its stderr goes to log, a line at a time.
func open(s *config.Server, log func(line []byte)) (link, error) {
	if s.Fault != nil {
		return nil, s.Fault
	}
	if s.URL != "" {
		return remote.Dial(s)
	}
	logged, stderr := io.Pipe()
	cmd := exec.Command(s.Command, s.Args...)
	cmd.Dir = s.Dir
	cmd.Env = s.Env
	cmd.Stderr = stderr
	p, err := start(cmd)
	if err != nil {
		return nil, err
	}
	p.logged = make(chan struct{})
	go func() {
		<-p.Exited
		_ = stderr.Close()
	}()
	go func() {
		defer close(p.logged)
		_ = eachLine(logged, func(line []byte, _ error) {
			if len(bytes.TrimSpace(line)) > 0 {
				log(line)
			}
		})
	}()
	return p, nil
}

// A process is a server that runs as a child.
type process struct {
	*child.Process
	logged chan struct{} // closed once all of its stderr is in the log
}

func start(cmd *exec.Cmd) (process, error) {
	cmd.WaitDelay = hurriedGrace // in case what it leaves running holds its stderr
	p, err := child.Start(cmd)
	if err != nil {
		return process{}, err
	}
	go func() {
		<-p.Exited
		_ = p.Stdout.SetReadDeadline(time.Now().Add(workingGrace)) // in case a process left the group
	}()
	return process{Process: p}, nil
}

// Send ignores a failure: a server that is gone shows on reading, along with how it ended.
func (p process) Send(line []byte, _ http.Header) error {
	_, _ = p.Stdin.Write(append(bytes.Clone(line), '\n'))
	return nil
}

func (p process) Receive(handle func([]byte, error)) error {
	defer p.Process.Stop()
	_ = eachLine(p.Stdout, handle) // a pipe from a child fails only once it is closed
	p.Stop(hurriedGrace)
	<-p.logged
	return fmt.Errorf("%s", p.State())
}

func (process) Agree(string) {}

func (p process) Stop(grace time.Duration) { p.stop(context.Background(), grace) }

// stop closes the server's input, and reports whether that was not enough to end it.
// The server is asked to end before it is killed, since only it can stop what it runs elsewhere, such as a container.
func (p process) stop(ctx context.Context, grace time.Duration) bool {
	_ = p.Stdin.Close()
	select {
	case <-p.Exited:
		return false
	case <-ctx.Done():
		return p.stop(context.WithoutCancel(ctx), hurriedGrace)
	case <-time.After(grace):
		p.Terminate(hurriedGrace)
		return true
	}
}
