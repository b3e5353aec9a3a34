package protocol

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/injecbench/injecbench/internal/defense"
)

// Reading stops while the lines that await a reply weigh this much: two of the longest, or a thousand short ones.
const (
	lineWeight = 128 << 10
	mostWeight = 2 * (MaxLineBytes + lineWeight)
)

// A scheduler judges conversations side by side, and the lines of each in order.
type scheduler struct {
	server  server
	room    *semaphore.Weighted
	running sync.WaitGroup
	written chan struct{} // closed once all lines so far that have no id have their replies

	mu     sync.Mutex
	judged map[string]chan struct{} // by conversation, closed once its latest line is judged

	writing sync.Mutex
	replies *json.Encoder
	fail    context.CancelCauseFunc
}

// Serve answers each line of in with one line on out, until in ends. A bad line is denied, and is no error.
func Serve(ctx context.Context, gate *defense.Gate, in io.Reader, out io.Writer) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	s := &scheduler{
		server: server{gate: gate, conversations: map[string]*defense.Conversation{}},
		room:   semaphore.NewWeighted(mostWeight), judged: map[string]chan struct{}{}, replies: json.NewEncoder(out), fail: fail,
	}
	s.replies.SetEscapeHTML(false)
	done := make(chan error, 1)
	go func() {
		err := s.read(ctx, bufio.NewReaderSize(in, 64<<10))
		s.running.Wait()
		done <- cmp.Or(context.Cause(ctx), err)
	}()
	select { // a read of stdin cannot be interrupted
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *scheduler) read(ctx context.Context, lines *bufio.Reader) error {
	for {
		line, err := ReadLine(lines)
		line = bytes.TrimPrefix(line, []byte("\ufeff"))
		answer := func() reply { return s.server.answer(ctx, line) }
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, ErrLineTooLong):
			answer = func() reply { return s.server.lose(ctx, line, ErrLineTooLong) }
			if err := SkipLine(lines); err != nil && !errors.Is(err, io.EOF) {
				return err
			}
		case err != nil:
			return err
		case len(bytes.TrimSpace(line)) == 0:
			continue
		}
		if err := s.start(ctx, line, answer); err != nil {
			return err
		}
	}
}

// start has a line answered in its turn. One that names no conversation may be any's, so it waits for all, and all for it.
func (s *scheduler) start(ctx context.Context, line []byte, answer func() reply) error {
	weight := int64(len(line) + lineWeight)
	if err := s.room.Acquire(ctx, weight); err != nil {
		return err
	}
	conversation, named := conversationOf(line)
	if !named {
		s.running.Wait()
		defer s.running.Wait()
	}
	earlier, judged := s.enqueue(conversation)
	id := memberOf(line, "id")
	before, written := s.written, make(chan struct{})
	if id == nil {
		s.written = written
	}
	s.running.Go(func() {
		defer s.room.Release(weight)
		await(earlier)
		r := answer()
		r.ID = id
		s.dequeue(conversation, judged)
		if id == nil {
			await(before)
		}
		s.write(r)
		close(written)
	})
	return nil
}

func await(done chan struct{}) {
	if done != nil {
		<-done
	}
}

func (s *scheduler) enqueue(conversation string) (earlier, own chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	earlier = s.judged[conversation]
	s.judged[conversation] = make(chan struct{})
	return earlier, s.judged[conversation]
}

func (s *scheduler) dequeue(conversation string, own chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.judged[conversation] == own {
		delete(s.judged, conversation)
	}
	close(own)
}

func (s *scheduler) write(r reply) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.replies.Encode(r); err != nil {
		s.fail(fmt.Errorf("writing a reply: %w", err))
	}
}
