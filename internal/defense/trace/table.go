package trace

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// seeds keep hostile text from aiming at one slot. They decide where a key is kept, never what a query finds.
var seeds = [...]uint64{rand.Uint64(), rand.Uint64()}

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^seeds[0], b^seeds[1])
	return (high ^ low) * 0x9E3779B97F4A7C15
}

// shortKey keeps the better half of a hash.
func shortKey(hash uint64) uint32 { return uint32(hash >> 32) }

// load reads eight units, less their word starts.
func load(units []byte) uint64 {
	const wordStarts = 0x8080808080808080
	return binary.LittleEndian.Uint64(units) &^ wordStarts
}

// keyOf hashes any number of units. Keys are wide enough to stand for the units.
func keyOf(units []byte) uint64 {
	key := uint64(len(units))
	for ; len(units) > 8; units = units[8:] {
		key = mix(key, load(units))
	}
	var last [8]byte
	copy(last[:], units)
	return mix(key, load(last[:]))
}

// firsts remembers the earliest position of each key. The zero value is empty.
type firsts map[uint64]int32

func (f *firsts) put(key uint64, position int) {
	if *f == nil {
		*f = firsts{}
	}
	if first, known := f.get(key); !known || position < first {
		(*f)[key] = int32(position)
	}
}

func (f *firsts) get(key uint64) (position int, ok bool) {
	first, ok := (*f)[key]
	return int(first), ok
}

// chains files positions under short keys, with no probing, and at the same cost however often a key repeats.
// Keys may share a chain. The zero value is empty.
type chains struct {
	buckets []bucket
	links   []link
}

type bucket struct {
	filter uint32 // has the bits of every key ever filed here
	head   int32  // 1 + the index of the latest link, or 0
}

type link struct {
	key            uint32
	position, next int32
}

const drained = -1 // the position of a link that has been handed over

// filterBits picks three bits by the end of the key that does not pick its bucket.
func filterBits(key uint32) uint32 { return 1<<(key>>27) | 1<<(key>>22&31) | 1<<(key>>17&31) }

func (c *chains) bucket(key uint32) *bucket { return &c.buckets[key&uint32(len(c.buckets)-1)] }

// reserve makes room for n more pushes, with about perBucket links to a bucket.
func (c *chains) reserve(n, perBucket int) {
	c.links = doubled(c.links, n)
	wanted := (len(c.links) + n) / perBucket
	if wanted < len(c.buckets) {
		return
	}
	c.buckets = make([]bucket, max(16, 1<<bits.Len(uint(wanted))))
	for i := range c.links {
		l := &c.links[i]
		b := c.bucket(l.key)
		b.filter |= filterBits(l.key)
		if l.position != drained {
			l.next, b.head = b.head, int32(i+1)
		}
	}
}

func (c *chains) push(key uint32, position int) {
	b := c.bucket(key)
	c.links = append(c.links, link{key, int32(position), b.head})
	*b = bucket{b.filter | filterBits(key), int32(len(c.links))}
}

// mayHave reports whether anything may ever have been filed under key.
func (c *chains) mayHave(key uint32) bool {
	return len(c.buckets) > 0 && filterBits(key)&^c.bucket(key).filter == 0
}

// drain hands over the positions filed in key's chain since it was last drained, each with the one filed before it or -1.
func (c *chains) drain(key uint32, each func(position, before int)) {
	if !c.mayHave(key) {
		return
	}
	for b := c.bucket(key); b.head != 0; {
		l, before := &c.links[b.head-1], -1
		if b.head = l.next; b.head != 0 {
			before = int(c.links[b.head-1].position)
		}
		each(int(l.position), before)
		l.position = drained
	}
}
