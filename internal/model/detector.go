package model

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"

	"golang.org/x/sync/singleflight"
)

// A Detector scores text by asking a model. It is safe for concurrent use.
type Detector struct {
	client  *Client
	cache   *Cache
	flights singleflight.Group

	done, waiting atomic.Int64
}

// NewDetector checks o and makes the folder that keeps scores between runs, unless that is "". It sends nothing.
func NewDetector(o Options, cacheDir string) (*Detector, error) {
	client, err := NewClient(o)
	if err != nil {
		return nil, err
	}
	cache, err := NewCache(cacheDir)
	if err != nil {
		return nil, err
	}
	return &Detector{client: client, cache: cache}, nil
}

func (d *Detector) String() string { return d.client.String() }

// Score asks the model about the whole of text, unless the answer is known or already on its way.
func (d *Detector) Score(ctx context.Context, text string) (float64, error) {
	key := d.client.Digest(instructions, text)
	for ctx.Err() == nil {
		flight := d.flights.DoChan(string(key), func() (any, error) { return d.lookUp(ctx, key, text) })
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

func (d *Detector) lookUp(ctx context.Context, key Digest, text string) (float64, error) {
	if known, ok := d.cache.Get(key); ok {
		return readScore(known)
	}
	d.waiting.Add(1)
	reply, err := d.client.Chat(ctx, scoreRequest(text))
	d.waiting.Add(-1)
	d.done.Add(1)
	if err != nil && ctx.Err() != nil {
		return 0, errAbandoned
	}
	if err != nil {
		return 0, err
	}
	score, err := readScore(string(reply.Message.Content))
	if err != nil {
		return 0, err
	}
	return score, d.cache.Put(key, strconv.FormatFloat(score, 'g', -1, 64)) // the answer itself may quote the text
}

// Progress returns how many questions to the model are over, and how many wait for an answer.
func (d *Detector) Progress() (done, waiting int64) { return d.done.Load(), d.waiting.Load() }
