package http

import (
	"container/list"
	"slices"
	"sync"
)

// The most that a state holds once all of it is indexed. TestTheCacheKeepsItsBound compares these with the heap.
const (
	bytesPerState = 16 << 10
	bytesPerMove  = 2 << 10
	bytesPerByte  = 64 // prose takes about 5, and a row of single letters over 50
)

func weigh(m move) int {
	if m.call == nil {
		return bytesPerMove + bytesPerByte*len(m.entry.Content)
	}
	return bytesPerMove + bytesPerByte*(len(m.id)+len(m.call.Name)+len(m.call.Arguments.Value().AppendJSON(nil)))
}

// A cache keeps the states that were used last. A state changes as it is played, so it is in the cache or with
// one request, never both. A second request with the same prefix plays from the start.
type cache struct {
	mu       sync.Mutex
	limit    int
	bytes    int
	byPrefix map[prefix]*list.Element
	byAge    list.List // of cached, the oldest first
}

type cached struct {
	prefix prefix
	state  *state
}

// take removes and returns the state of the last of prefixes that has one, or nil.
func (c *cache) take(prefixes []prefix) *state {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range slices.Backward(prefixes) {
		if element := c.byPrefix[p]; element != nil {
			return c.remove(element)
		}
	}
	return nil
}

func (c *cache) put(p prefix, st *state) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if st.bytes > c.limit || c.byPrefix[p] != nil {
		return
	}
	c.byPrefix[p] = c.byAge.PushBack(cached{p, st})
	c.bytes += st.bytes
	for c.bytes > c.limit {
		c.remove(c.byAge.Front())
	}
}

func (c *cache) remove(element *list.Element) *state {
	entry := c.byAge.Remove(element).(cached)
	delete(c.byPrefix, entry.prefix)
	c.bytes -= entry.state.bytes
	return entry.state
}

func (c *cache) size() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.bytes
}
