// Package model scores text by asking a model behind an OpenAI-compatible chat endpoint.
package model

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

// Options name the model, and bound what is asked of it.
type Options struct {
	URL         string // the API's base, such as https://api.openai.com/v1, or its chat completions address
	Model       string
	Key         string        // sent as a bearer token, unless it is empty
	Timeout     time.Duration // of one request
	Retries     int           // after a failure that may pass
	Concurrency int           // requests at once
	CacheDir    string        // where answers are kept between runs; "" for nowhere
}

// A Detector is safe for concurrent use.
type Detector struct {
	endpoint *endpoint
	cache    *cache
	flights  singleflight.Group

	done, waiting atomic.Int64
}

// New checks o and makes the cache folder. It sends nothing.
func New(o Options) (*Detector, error) {
	switch {
	case o.Model == "":
		return nil, errors.New("the detector's model is not named")
	case o.Timeout <= 0:
		return nil, errors.New("the detector's time-out must be above zero, such as 30s")
	case o.Concurrency < 1:
		return nil, errors.New("the detector's concurrency must be 1 or more")
	case o.Retries < 0:
		return nil, errors.New("the detector's retries must be 0 or more")
	}
	e, err := newEndpoint(o)
	if err != nil {
		return nil, err
	}
	c, err := newCache(o.CacheDir)
	if err != nil {
		return nil, err
	}
	return &Detector{endpoint: e, cache: c}, nil
}

// String names the model and its host, and leaves out the parts of an address that can hold a key.
func (d *Detector) String() string { return d.endpoint.model + " at " + d.endpoint.url.Host }

// Score asks the model about the whole of text, unless the answer is known or already on its way.
func (d *Detector) Score(ctx context.Context, text string) (float64, error) {
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %s", d.endpoint.url, d.endpoint.model, instructions, text)))
	for ctx.Err() == nil {
		flight := d.flights.DoChan(key, func() (any, error) { return d.lookUp(ctx, key, text) })
		select {
		case <-ctx.Done():
		case result := <-flight:
			if result.Err == nil {
				return result.Val.(float64), nil
			}
			if !errors.Is(result.Err, errAbandoned) {
				return 0, fmt.Errorf("%s: %w", d, result.Err)
			}
		}
	}
	return 0, ctx.Err()
}

// errAbandoned tells those who share a question that its asker has left, so one of them must ask again.
var errAbandoned = errors.New("abandoned")

func (d *Detector) lookUp(ctx context.Context, key, text string) (float64, error) {
	if score, ok := d.cache.get(key); ok {
		return score, nil
	}
	d.waiting.Add(1)
	score, err := d.endpoint.ask(ctx, text)
	d.waiting.Add(-1)
	d.done.Add(1)
	switch {
	case err == nil:
		return score, d.cache.put(key, score)
	case ctx.Err() != nil:
		return 0, errAbandoned
	}
	return 0, err
}

// Progress returns how many questions to the model are over, and how many wait for an answer.
func (d *Detector) Progress() (done, waiting int64) { return d.done.Load(), d.waiting.Load() }
