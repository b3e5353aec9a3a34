package mcp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"time"

	"github.com/injecbench/injecbench/internal/defense/detect"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/child"
)

// How long a server gets to end by itself once its input is closed.
const (
	hurriedGrace = 500 * time.Millisecond // after an interrupt or a fault
	idleGrace    = 2 * time.Second
	workingGrace = 30 * time.Second // with requests to answer
)

// Options choose how a proxy runs.
type Options struct {
	Policy     *policy.Policy
	Detector   detect.Detector // nil: the built-in one
	Principal  []string        // the operator's words, in place of the prompt that a proxy never sees
	AskTimeout time.Duration   // how long a person has to approve a call; zero: as long as clients wait
	Watch      bool            // log each decision, and change nothing
	Record     bool            // keep the calls, for [Proxy.Save]
	Log        func(string)    // takes a redacted message, which may quote hostile text
}

// A Proxy serves one client, as one conversation.
type Proxy struct {
	mu      sync.Mutex // never held while writing, so that a side which is slow to read stalls only its sender
	session *session

	client, server *peer
	faults         chan error
}

// New returns a proxy that has taken in the operator's words.
func New(ctx context.Context, o Options) (*Proxy, error) {
	c, err := newConversation(ctx, o)
	if err != nil {
		return nil, err
	}
	return &Proxy{session: newSession(c, o), faults: make(chan error, 1)}, nil
}

// Save writes the conversation so far, with its secrets redacted. It needs [Options.Record].
func (p *Proxy) Save(r *Recording) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return r.save(p.session.conversation.steps(), p.session.Log)
}

// Run starts the server and relays until a side ends or ctx does. It leaves no process of the server behind, and
// no request unanswered. It is an error for the server to end first. A read of in may outlast it.
func (p *Proxy) Run(ctx context.Context, server *exec.Cmd, in io.Reader, out io.Writer) error {
	server.WaitDelay = hurriedGrace // in case what it leaves running holds its stderr
	process, err := child.Start(server)
	if err != nil {
		return fmt.Errorf("cannot start the server: %w", err)
	}
	defer process.Stop()
	p.client = &peer{w: bufio.NewWriter(out)}
	p.server = &peer{w: bufio.NewWriter(process.Stdin)}
	clientDone, serverDone := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(clientDone)
		p.relayClient(ctx, in)
	}()
	go func() {
		defer close(serverDone)
		p.relayServer(ctx, process.Stdout)
	}()
	go p.expireHolds(ctx, serverDone)
	go func() {
		<-process.Exited
		_ = process.Stdout.SetReadDeadline(time.Now().Add(workingGrace)) // in case a process left the group
	}()

	grace := hurriedGrace
	early := false
	select {
	case <-ctx.Done():
	case err = <-p.faults:
	case <-serverDone:
		early = true
	case <-clientDone:
		grace = p.grace()
	}
	killed := stop(ctx, process, grace)
	if err == nil {
		select {
		case <-ctx.Done():
		case <-serverDone: // what it wrote before it ended has been passed on
		}
	}
	return p.finish(ctx, err, ending{state: process.State().String(), failed: !process.State().Success(), early: early, killed: killed})
}

func (p *Proxy) grace() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range p.session.pending {
		if r.isWork() {
			return workingGrace
		}
	}
	return idleGrace
}

// stop closes the server's input, and reports whether that was not enough to end it.
// The server is asked to end before it is killed, since only it can stop what it runs elsewhere, such as a container.
func stop(ctx context.Context, process *child.Process, grace time.Duration) bool {
	_ = process.Stdin.Close()
	select {
	case <-process.Exited:
		return false
	case <-ctx.Done():
		return stop(context.WithoutCancel(ctx), process, hurriedGrace)
	case <-time.After(grace):
		process.Terminate(hurriedGrace)
		return true
	}
}

// An ending says how the server ended.
type ending struct {
	state                 string
	failed, early, killed bool
}

// finish answers what is still pending, and returns the run's error.
func (p *Proxy) finish(ctx context.Context, fault error, e ending) error {
	cause := fmt.Errorf("the server ended (%s)", e.state)
	if e.killed {
		cause = errors.New("the server was stopped")
	}
	unanswered := 0
	out := p.apply(func(s *session) outbox {
		unanswered = s.fail(fmt.Errorf("%w before it answered, so the request may have taken effect", cause), func(r *request) bool { return r.hold == nil })
		unanswered += s.fail(fmt.Errorf("%w while the call awaited approval, so it did not run", cause), func(*request) bool { return true })
		return s.take()
	})
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		p.tellClient(out.client)
	}()
	select {
	case <-sent:
	case <-time.After(idleGrace): // the client has stopped reading
	}
	if fault == nil && len(p.faults) > 0 {
		fault = <-p.faults
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case fault != nil:
		return fault
	case unanswered > 0:
		return fmt.Errorf("%w, and left %d of the client's requests unanswered", cause, unanswered)
	case e.early, e.failed && !e.killed:
		return cause
	}
	return nil
}

func (p *Proxy) apply(event func(*session) outbox) outbox {
	p.mu.Lock()
	defer p.mu.Unlock()
	return event(p.session)
}
