package trace

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// seeds keep hostile text from aiming at one slot. They decide where a key is kept, never what a query finds.
var seeds = [...]uint64{rand.Uint64(), rand.Uint64(), rand.Uint64()}

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^seeds[0], b^seeds[1])
	high, low = bits.Mul64(high^low, 0x9E3779B97F4A7C15)
	return high ^ low
}

// load reads eight units, less their word starts.
func load(units []byte) uint64 { return binary.LittleEndian.Uint64(units) & 0x7F7F7F7F7F7F7F7F }

// keyOf hashes up to 24 units. Keys are wide enough to stand for the units.
func keyOf(units []byte) uint64 {
	var padded [24]byte
	copy(padded[:], units)
	return mix(mix(load(padded[:]), load(padded[8:]))^seeds[2], load(padded[16:]))
}

// A table maps hashes to numbers by open addressing. The zero value is empty.
type table[K uint32 | uint64] struct {
	slots []slot[K]
	used  int
}

// A slot with the value 0 is free.
type slot[K uint32 | uint64] struct {
	key   K
	value int32
}

// find returns the slot that holds key, or the free one where it belongs. The table must have slots.
func (t *table[K]) find(key K) *slot[K] {
	mask := K(len(t.slots) - 1)
	for i := key; ; i++ {
		if s := &t.slots[i&mask]; s.value == 0 || s.key == key {
			return s
		}
	}
}

// claim returns the slot for key, which the caller must leave with a value other than 0.
func (t *table[K]) claim(key K) *slot[K] {
	if 2*t.used >= len(t.slots) {
		t.reserve(t.used + 1)
	}
	s := t.find(key)
	if s.value == 0 {
		s.key = key
		t.used++
	}
	return s
}

// reserve makes room for n keys in all.
func (t *table[K]) reserve(n int) {
	if 2*n <= len(t.slots) {
		return
	}
	old := t.slots
	t.slots = make([]slot[K], max(32, 1<<bits.Len(uint(2*n-1))))
	for _, s := range old {
		if s.value != 0 {
			*t.find(s.key) = s
		}
	}
}

// firsts remembers the earliest position of each key.
type firsts struct{ table[uint64] }

func (f *firsts) put(key uint64, position int) {
	if s := f.claim(key); s.value == 0 || int32(position) < s.value {
		s.value = int32(position) + 1
	}
}

func (f *firsts) get(key uint64) (position int, ok bool) {
	if f.used == 0 {
		return 0, false
	}
	value := f.find(key).value
	return int(value) - 1, value != 0
}

// chains files positions under short keys, at the same small cost however often a key repeats.
type chains struct {
	heads table[uint32] // 1 + the index of a key's latest link, or drained
	links []link
}

type link struct{ position, next int32 }

const drained = -1

func (c *chains) push(key uint32, position int) {
	head := c.heads.claim(key)
	c.links = append(c.links, link{int32(position), head.value})
	head.value = int32(len(c.links))
}

// drain hands over the positions filed under key since it was last drained, with the one before each or else -1.
// It reports whether anything was ever filed there.
func (c *chains) drain(key uint32, each func(position, earlier int)) bool {
	if c.heads.used == 0 {
		return false
	}
	head := c.heads.find(key)
	if head.value == 0 {
		return false
	}
	for i := head.value; i > 0; {
		l, earlier := c.links[i-1], -1
		if i = l.next; i > 0 {
			earlier = int(c.links[i-1].position)
		}
		each(int(l.position), earlier)
	}
	head.value = drained
	return true
}
