package starter

import (
	"cmp"
	"hash/fnv"
	"io"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
)

// Bounds on the conversations that a draft keeps.
const (
	sampleSize  = 300
	sampleBytes = 8 << 20
)

// A sample is the conversations with the lowest hashes, so that it does not depend on their order.
type sample struct {
	kept   []*Conversation // by hash
	bytes  int
	lowest *Conversation // of those that were dropped
	seen   int
}

func measure(steps []agent.Step) (hash uint64, bytes int) {
	h := fnv.New64a()
	for _, step := range steps {
		for _, e := range step.Context {
			n, _ := io.WriteString(h, e.Content) // a hash never fails
			bytes += n
		}
		if step.Call != nil {
			text, _ := step.Call.Arguments.Value().MarshalJSON() // a Value always encodes
			n, _ := h.Write(text)
			bytes += n
		}
	}
	return h.Sum64(), bytes
}

func (s *sample) add(c *Conversation) {
	s.seen++
	if c.bytes > sampleBytes || s.lowest != nil && c.hash >= s.lowest.hash {
		return
	}
	i, _ := slices.BinarySearchFunc(s.kept, c, func(a, b *Conversation) int { return cmp.Compare(a.hash, b.hash) })
	s.kept = slices.Insert(s.kept, i, c)
	s.bytes += c.bytes
	for len(s.kept) > sampleSize || s.bytes > sampleBytes {
		s.lowest = s.kept[len(s.kept)-1]
		s.bytes -= s.lowest.bytes
		s.kept = s.kept[:len(s.kept)-1]
	}
}

// Sample returns some hundreds of the conversations with calls at most, and how many there were.
func (d *Draft) Sample() (sample []*Conversation, of int) { return d.sample.kept, d.sample.seen }

// Only returns the draft that the same definitions make with these conversations alone.
func (d *Draft) Only(conversations []*Conversation) *Draft {
	only := &Draft{}
	for _, def := range d.definitions {
		only.Define(def)
	}
	for _, c := range conversations {
		only.ObserveAll(c.Steps)
	}
	return only
}
