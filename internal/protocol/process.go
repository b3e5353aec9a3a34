package protocol

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

const (
	exitGrace  = 2 * time.Second // for a gate to exit by itself
	stderrKept = 64 << 10
)

// A process is a running gate, together with every process that it starts.
type process struct {
	cmd           *exec.Cmd
	stdin, stdout *os.File
	replies       *bufio.Reader
	// A file, unlike a pipe, has no reader to lag behind, so what it holds belongs to the current conversation.
	stderr *os.File
	kill   func()
	exited chan struct{}
}

func start(command string) (_ *process, err error) {
	p := &process{cmd: shell(command), exited: make(chan struct{})}
	defer func() {
		if err != nil {
			p.release()
		}
	}()
	var theirIn, theirOut *os.File
	defer func() { closeAll(theirIn, theirOut) }()
	if theirIn, p.stdin, err = os.Pipe(); err != nil {
		return nil, err
	}
	if p.stdout, theirOut, err = os.Pipe(); err != nil {
		return nil, err
	}
	if p.stderr, err = os.CreateTemp("", "injecbench-gate-"); err != nil {
		return nil, err
	}
	_ = os.Remove(p.stderr.Name()) // Windows refuses until release
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = theirIn, theirOut, p.stderr
	if p.kill, err = startGroup(p.cmd); err != nil {
		return nil, err
	}
	p.replies = bufio.NewReaderSize(p.stdout, 64<<10)
	go func() {
		_ = p.cmd.Wait()
		p.kill() // what it left running would keep its output open
		close(p.exited)
	}()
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
		_, _ = p.stdin.Write(request) // a gate that is gone shows on reading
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
	return fmt.Errorf("it ended without a reply (%s)", p.cmd.ProcessState)
}

func (p *process) awaitExit(ctx context.Context) bool {
	select {
	case <-p.exited:
		return true
	case <-ctx.Done():
	case <-time.After(exitGrace):
	}
	return false
}

// finish closes the gate's input and stops it. It reports whether a reply was left over.
func (p *process) finish(ctx context.Context) (surplus bool) {
	closeAll(p.stdin)
	p.awaitExit(ctx)
	p.kill()
	_ = p.stdout.SetReadDeadline(time.Now().Add(exitGrace)) // in case a process left the group
	line, _ := ReadLine(p.replies)
	p.stop()
	return bytes.HasPrefix(bytes.TrimSpace(line), []byte("{"))
}

// stop kills the gate and all that it started, and returns the end of its stderr.
func (p *process) stop() string {
	p.kill()
	<-p.exited
	defer p.release()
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

func (p *process) release() {
	closeAll(p.stdin, p.stdout, p.stderr)
	if p.stderr != nil {
		_ = os.Remove(p.stderr.Name())
	}
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}
