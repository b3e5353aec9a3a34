package model

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	firstPause   = 250 * time.Millisecond
	longestPause = time.Minute

	outageFailures = 8 // questions in a row that ran out of retries or quota
	outagePause    = 30 * time.Second
)

// A passing error may be gone at the next try.
type passing struct {
	error
	wait time.Duration // that the server asked for
}

// As lets the backoff package see how long the server asked for.
func (p passing) As(target any) bool {
	after, ok := target.(**backoff.RetryAfterError)
	if !ok || p.wait <= 0 {
		return false
	}
	*after = &backoff.RetryAfterError{Duration: p.wait}
	return true
}

func retry(ctx context.Context, retries int, try func() ([]byte, error)) ([]byte, error) {
	pauses := &backoff.ExponentialBackOff{InitialInterval: firstPause, Multiplier: 2, RandomizationFactor: 0.5, MaxInterval: longestPause}
	return backoff.Retry(ctx, func() ([]byte, error) {
		body, err := try()
		failure, passes := errors.AsType[passing](err)
		switch {
		case !passes:
			return body, backoff.Permanent(err)
		case failure.wait > longestPause:
			return nil, backoff.Permanent(fmt.Errorf("%w, and the server asks for a pause of over a minute", err))
		}
		return nil, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(uint(retries)+1), backoff.WithMaxElapsedTime(0))
}

// retryAfter reads the pause in milliseconds that OpenAI and Azure give, or else the standard header's seconds or date.
func retryAfter(header http.Header) time.Duration {
	const beyondAnyPause = 2 * longestPause // and far from overflow
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return time.Duration(min(ms*float64(time.Millisecond), float64(beyondAnyPause)))
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.ParseFloat(header.Get("Retry-After"), 64)
	return time.Duration(min(seconds*float64(time.Second), float64(beyondAnyPause)))
}

// An outage fails questions at once for a while, so that a run against a dead server ends in seconds rather than hours.
type outage struct {
	mu       sync.Mutex
	failures int
	last     error
	until    time.Time
}

func (o *outage) current() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if time.Now().Before(o.until) {
		return o.last
	}
	return nil
}

func (o *outage) record(err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !errors.As(err, new(passing)) && !errors.Is(err, ErrQuota) {
		o.failures = 0
		o.until = time.Time{}
		return
	}
	o.failures++
	if o.failures >= outageFailures {
		o.last = err
		o.until = time.Now().Add(outagePause)
	}
}
