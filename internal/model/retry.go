package model

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	firstPause   = 250 * time.Millisecond
	longestPause = time.Minute

	outageFailures = 8 // questions in a row that ran out of retries
	outagePause    = 30 * time.Second
)

// A passing error may be gone at the next try.
type passing struct {
	error
	wait time.Duration // that the server asked for
}

func retry(ctx context.Context, retries int, try func() ([]byte, error)) ([]byte, error) {
	for pause := firstPause; ; pause, retries = min(2*pause, longestPause), retries-1 {
		body, err := try()
		failure, ok := errors.AsType[passing](err)
		if !ok || retries == 0 {
			return body, err
		}
		if failure.wait > longestPause {
			return nil, fmt.Errorf("%w, and the server asks for a pause of over a minute", err)
		}
		select {
		case <-time.After(max(failure.wait, pause/2+rand.N(pause/2))):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// retryAfter reads the header in both its forms: seconds, or a date.
func retryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.ParseFloat(header, 64)
	return time.Duration(min(seconds, 2*longestPause.Seconds()) * float64(time.Second))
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
	if !errors.As(err, new(passing)) {
		o.failures, o.until = 0, time.Time{}
	} else if o.failures++; o.failures >= outageFailures {
		o.last, o.until = err, time.Now().Add(outagePause)
	}
}
