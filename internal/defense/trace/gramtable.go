package trace

// A gramTable finds the first position in some data of each run of up to eight bytes, less their top bits. It keeps
// only positions, and reads their keys from the data: a map would take four times the memory. The zero value is empty.
type gramTable struct {
	slots  []int32  // 1 + a position, or 0
	filter []uint16 // has two bits for each gram, which spares most misses the search
	used   int
}

func gramAt(data []byte, at, size int) uint64 {
	return load(data[at:]) << (64 - 8*size) >> (64 - 8*size)
}

// find returns the slot that holds a gram, or the free one where it belongs.
func (g *gramTable) find(data []byte, gram uint64, size int) *int32 {
	for i := int(shortKey(mix(gram, 0))); ; i++ {
		slot := &g.slots[i&(len(g.slots)-1)]
		if *slot == 0 || gramAt(data, int(*slot-1), size) == gram {
			return slot
		}
	}
}

func (g *gramTable) bit(gram uint64) (*uint16, uint16) {
	key := shortKey(mix(gram, 0))
	return &g.filter[int(key)&(len(g.filter)-1)], 1<<(key>>28) | 1<<(key>>24&15)
}

func (g *gramTable) put(data []byte, at, size int) {
	if 3*g.used >= 2*len(g.slots) {
		old := g.slots
		g.slots = make([]int32, max(64, 2*len(old)))
		g.filter = make([]uint16, len(g.slots))
		g.used = 0
		for _, next := range old {
			if next != 0 {
				g.put(data, int(next-1), size)
			}
		}
	}
	gram := gramAt(data, at, size)
	if slot := g.find(data, gram, size); *slot == 0 {
		*slot = int32(at + 1)
		bits, bit := g.bit(gram)
		*bits |= bit
		g.used++
	}
}

func (g *gramTable) get(data []byte, gram uint64, size int) (position int, ok bool) {
	if g.used == 0 {
		return 0, false
	}
	if bits, bit := g.bit(gram); *bits&bit != bit {
		return 0, false
	}
	next := *g.find(data, gram, size)
	return int(next - 1), next != 0
}
