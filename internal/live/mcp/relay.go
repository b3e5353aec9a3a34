package mcp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/injecbench/injecbench/internal/live/protocol"
)

// A peer takes whole lines, from any goroutine.
type peer struct {
	mu sync.Mutex
	w  *bufio.Writer
}

func (p *peer) send(messages []node) error {
	if len(messages) == 0 {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, m := range messages {
		_, _ = p.w.Write(m.bytes()) // Flush reports it
		p.w.WriteByte('\n')
	}
	return p.w.Flush()
}

func (p *Proxy) tellClient(messages []node) {
	if err := p.client.send(messages); err != nil {
		p.report(fmt.Errorf("cannot write to the client: %w", err))
	}
}

// pass writes what came of a server's message.
func (p *Proxy) pass(out outbox) {
	if len(out.server) > 0 {
		go p.tellServer(out.server) // it may not read again until its own output has been read
	}
	p.tellClient(out.client)
}

// report keeps the first fault, which ends the run.
func (p *Proxy) report(fault error) {
	select {
	case p.faults <- fault:
	default:
	}
}

func (p *Proxy) relayClient(ctx context.Context, in io.Reader) {
	err := eachLine(in, func(line []byte, tooLong error) {
		if p.session.hub != nil {
			p.session.hub.prepare(line)
		}
		out := p.apply(func(s *session) outbox {
			if tooLong != nil {
				s.refuseClientLine(tooLong)
				return s.take()
			}
			return s.fromClient(ctx, line)
		})
		p.tellClient(out.client)
		p.tellServer(out.server)
	})
	if err != nil {
		p.report(fmt.Errorf("cannot read from the client: %w", err))
	}
	p.expire(ctx, time.Now().Add(max(p.session.AskTimeout, timeBetweenRequests))) // no approval can come any more
}

func (p *Proxy) relayServer(ctx context.Context, in io.Reader) {
	// A pipe from a child fails only once the run has closed it.
	_ = eachLine(in, func(line []byte, tooLong error) {
		out := p.apply(func(s *session) outbox {
			if tooLong != nil {
				s.loseAnswer(tooLong)
				return s.take()
			}
			return s.fromServer(ctx, line)
		})
		p.pass(out)
	})
}

// eachLine hands over each line of in, or else the error that it is over the limit.
func eachLine(in io.Reader, handle func(line []byte, tooLong error)) error {
	lines := bufio.NewReaderSize(in, 64<<10)
	for {
		line, err := protocol.ReadLine(lines)
		if err == nil {
			handle(line, nil)
		} else if errors.Is(err, protocol.ErrLineTooLong) {
			handle(nil, err)
			err = protocol.SkipLine(lines)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (p *Proxy) expireHolds(ctx context.Context, done <-chan struct{}) {
	ticks := time.Tick(time.Second / 4)
	for {
		select {
		case <-done:
			return
		case now := <-ticks:
			p.expire(ctx, now)
		}
	}
}

func (p *Proxy) expire(ctx context.Context, now time.Time) {
	p.tellClient(p.apply(func(s *session) outbox { return s.expire(ctx, now) }).client)
}
