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
	"github.com/injecbench/injecbench/internal/live/mcp/config"
	"github.com/injecbench/injecbench/internal/policy"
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

	Config       *config.File  // the servers, for [Proxy.RunAll]
	StartTimeout time.Duration // how long the others wait for one of them to start or to list; zero: [DefaultStartTimeout]
}

// A Proxy serves one client, as one conversation.
type Proxy struct {
	mu      sync.Mutex // never held while writing, so that a side which is slow to read stalls only its sender
	session *session

	client     *peer
	tellServer func([]node)
	faults     chan error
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
	process, err := start(server)
	if err != nil {
		return fmt.Errorf("cannot start the server: %w", err)
	}
	defer process.Process.Stop()
	p.client = &peer{w: bufio.NewWriter(out)}
	input := &peer{w: bufio.NewWriter(process.Stdin)}
	p.tellServer = func(messages []node) { _ = input.send(messages) } // a server that is gone shows on reading
	done := make(chan struct{})
	go func() {
		defer close(done)
		p.relayServer(ctx, process.Stdout)
	}()
	return p.relay(ctx, in, done, func(grace time.Duration) ending {
		if process.stop(ctx, grace) {
			return ending{cause: errors.New("the server was stopped")}
		}
		return ending{cause: fmt.Errorf("the server ended (%s)", process.State()), failed: !process.State().Success()}
	})
}

// ErrNoServer says that none of the servers in a configuration could be started.
var ErrNoServer = errors.New("no server could be started")

// RunAll is Run for the servers of [Options.Config]. It carries on for as long as one of them does.
func (p *Proxy) RunAll(ctx context.Context, in io.Reader, out io.Writer) error {
	p.client = &peer{w: bufio.NewWriter(out)}
	h := newHub(p.session.Options, func(m node, remote bool) {
		p.pass(p.apply(func(s *session) outbox { return s.fromHub(ctx, m, remote) }))
	})
	p.session.hub = h
	p.tellServer = h.fromClient
	if !h.start() {
		return ErrNoServer
	}
	return p.relay(ctx, in, h.deserted, func(grace time.Duration) ending {
		// A server may be asked for a further page, so its input stays open while there is work.
		for deadline := time.Now().Add(grace); p.grace() == workingGrace && time.Now().Before(deadline) && ctx.Err() == nil; {
			time.Sleep(10 * time.Millisecond)
		}
		deserted := len(h.living()) == 0 // the client may have left in the same moment
		h.stop(min(grace, idleGrace))
		return ending{cause: errors.New("every server has ended"), failed: deserted}
	})
}

// relay serves the client until either side is done, and then stops the servers.
func (p *Proxy) relay(ctx context.Context, in io.Reader, serverDone <-chan struct{}, stop func(grace time.Duration) ending) (err error) {
	clientDone := make(chan struct{})
	go func() {
		defer close(clientDone)
		p.relayClient(ctx, in)
	}()
	go p.expireHolds(ctx, serverDone)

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
	e := stop(grace)
	e.failed = e.failed || early
	if err == nil {
		select {
		case <-ctx.Done():
		case <-serverDone: // what it wrote before it ended has been passed on
		}
	}
	return p.finish(ctx, err, e)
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

// An ending says how the server ended.
type ending struct {
	cause  error
	failed bool
}

// finish answers what is still pending, and returns the run's error.
func (p *Proxy) finish(ctx context.Context, fault error, e ending) error {
	cause := e.cause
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
	case e.failed:
		return cause
	}
	return nil
}

func (p *Proxy) apply(event func(*session) outbox) outbox {
	p.mu.Lock()
	defer p.mu.Unlock()
	return event(p.session)
}
