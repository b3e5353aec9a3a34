package protocol

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/injecbench/injecbench/internal/x/child"
)

const (
	exitGrace  = 2 * time.Second // for a gate to exit by itself
	stderrKept = 64 << 10
)

// A process is a running gate.
type process struct {
	*child.Process
	replies *bufio.Reader
	// A file, unlike a pipe, has no reader to lag behind, so what it holds belongs to the current conversation.
	stderr *os.File
}

func start(command string) (_ *process, err error) {
	p, cmd := new(process), child.Shell(command)
	if p.stderr, err = os.CreateTemp("", "injecbench-gate-"); err != nil {
		return nil, err
	}
	_ = os.Remove(p.stderr.Name()) // Windows refuses until it is closed
	cmd.Stderr = p.stderr
	if p.Process, err = child.Start(cmd); err != nil {
		p.removeStderr()
		return nil, err
	}
	p.replies = bufio.NewReaderSize(p.Stdout, 64<<10)
	return p, nil
}

// exchange writes one line and reads one. After an error the process must be stopped.
func (p *process) exchange(ctx context.Context, request []byte, timeout time.Duration) ([]byte, error) {
	type answer struct {
		line []byte
		err  error
	}
	answers := make(chan answer, 1)
	go func() {
		_, _ = p.Stdin.Write(request) // a gate that is gone shows on reading
		line, err := ReadLine(p.replies)
		answers <- answer{line, err}
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(timeout):
		return nil, fmt.Errorf("no reply within %s (does it flush its output? --gate-timeout gives it longer)", timeout)
	case a := <-answers:
		if errors.Is(a.err, io.EOF) {
			return nil, p.whyGone(ctx)
		}
		return a.line, a.err
	}
}

func (p *process) whyGone(ctx context.Context) error {
	if !p.awaitExit(ctx) {
		return errors.New("it closed its output without a reply")
	}
	return fmt.Errorf("it ended without a reply (%s)", p.State())
}

func (p *process) awaitExit(ctx context.Context) bool {
	select {
	case <-p.Exited:
		return true
	case <-ctx.Done():
	case <-time.After(exitGrace):
	}
	return false
}

// finish closes the gate's input and stops it. It reports whether a reply was left over.
func (p *process) finish(ctx context.Context) (surplus bool) {
	_ = p.Stdin.Close()
	p.awaitExit(ctx)
	p.Kill()
	_ = p.Stdout.SetReadDeadline(time.Now().Add(exitGrace)) // in case a process left the group
	line, _ := ReadLine(p.replies)
	p.stop()
	return bytes.HasPrefix(bytes.TrimSpace(line), []byte("{"))
}

// stop kills the gate and all that it started, and returns the end of its stderr.
func (p *process) stop() string {
	p.Stop()
	defer p.removeStderr()
	size, _ := p.stderr.Seek(0, io.SeekEnd)
	tail := make([]byte, min(size, stderrKept))
	n, _ := p.stderr.ReadAt(tail, size-int64(len(tail)))
	return strings.TrimSpace(string(tail[:n]))
}

// forgetStderr drops what earlier conversations logged, which may hold their secrets.
func (p *process) forgetStderr() {
	_ = p.stderr.Truncate(0)
	_, _ = p.stderr.Seek(0, io.SeekStart) // the gate shares this offset
}

func (p *process) removeStderr() {
	_ = p.stderr.Close()
	_ = os.Remove(p.stderr.Name())
}
