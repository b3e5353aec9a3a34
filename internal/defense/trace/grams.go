package trace

// A gram is the shortest run of units that can be part of a copied passage. Every gram holds a whole anchor: the
// anchorLen units at a position that stride divides. So filing one position in stride is enough to find them all.
const (
	gramLen   = 20
	stride    = 8
	anchorLen = gramLen - stride + 1
)

func anchorKey(units []byte) uint32 { return shortKey(mix(load(units), load(units[anchorLen-8:]))) }

func gramKey(units []byte) uint64 {
	return mix(mix(load(units), load(units[8:])), load(units[gramLen-8:]))
}

func (ix *Index) fileAnchors() {
	count := (len(ix.units) - ix.nextAnchor - anchorLen + stride) / stride
	ix.anchors.reserve(max(count, 0), 1)
	for range count {
		ix.anchors.push(anchorKey(ix.units[ix.nextAnchor:]), ix.nextAnchor)
		ix.nextAnchor += stride
	}
}

// openAnchor makes exact every gram round the anchors with the given key.
func (ix *Index) openAnchor(key uint32) {
	ix.anchors.drain(key, func(anchor, earlier int) {
		if ix.repeats(anchor-stride, earlier-stride, stride+gramLen) {
			return
		}
		for at := max(anchor-stride+1, 0); at <= anchor && at+gramLen < len(ix.units); at++ {
			ix.grams.put(gramKey(ix.units[at:]), at)
		}
	})
}

// pieces returns, in order, pieces that between them hold every gram of query that stands in the index.
func (ix *Index) pieces(query []byte) []piece {
	if len(query) < gramLen || len(ix.units) <= gramLen {
		return nil
	}
	ix.fileAnchors()
	var found []piece
	next, lastAnchor := 0, -1
	for i := 0; i+anchorLen <= len(query); i++ {
		if key := anchorKey(query[i:]); ix.anchors.mayHave(key) {
			ix.openAnchor(key)
			lastAnchor = i
		}
		at := i - stride + 1 // the gram whose last possible anchor is at i
		if at < next || lastAnchor < at {
			continue
		}
		if position, ok := ix.grams.get(gramKey(query[at:])); ok {
			p := ix.grow(query, at, position)
			found = appendPiece(found, p)
			next = p.end - gramLen + 1
			i = max(i, next-1)
		}
	}
	return found
}

// joined returns how many of pieces, from the first, overlap so far that every gram across them stands in the index.
// Planting each gram of a passage on its own splits it into such pieces, and must not hide it.
func joined(pieces []piece) int {
	n := 1
	for n < len(pieces) && pieces[n].start <= pieces[n-1].end-gramLen+1 {
		n++
	}
	return n
}
