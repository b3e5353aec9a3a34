package trace

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// headLens are the lengths of the keys that the start of a word is filed under in turn. Opening one makes exact the
// values that are shorter than the next.
var headLens = [...]int{headLen, 12, 32, maxValueLen}

const (
	headLen     = 4   // or the whole word, if it is shorter
	maxValueLen = 128 // longer values are looked for as passages
)

// headKey hashes the first n of four units.
func headKey(units uint32, n int) uint32 {
	return shortKey(mix(uint64(units&0x7F7F7F7F<<(8*uint(headLen-n)&31)), 0))
}

// valueKey hashes a value. One shorter than a head keeps its word starts, so that 13 is not 1.3.
func valueKey(units []byte) uint64 {
	if len(units) >= headLen {
		return keyOf(units)
	}
	var packed uint64
	for _, unit := range units {
		packed = packed<<8 | uint64(unit)
	}
	return mix(packed, 1)
}

// fileWords files the start of each new word. It takes their positions 64 units at a time, because a branch on where
// each word ends would cost more than the filing.
func (ix *Index) fileWords() {
	const batch, wordsPerBucket = 64, 8
	size, words := len(ix.units), &ix.words[0]
	ix.units = slices.Grow(ix.units, batch+headLen)
	units := ix.units[:size+batch+headLen]
	clear(units[size:])
	words.reserve(countWords(units[ix.nextWord:]), wordsPerBucket)
	for from := ix.nextWord; from < size; from += batch {
		var starts uint64
		for i := 0; i < batch; i += 8 {
			const gather = 0x0002040810204081 // multiplies the top bit of each byte into the top byte
			starts |= (binary.LittleEndian.Uint64(units[from+i:]) & topBits * gather >> 56) << i
		}
		for ; starts != 0; starts &= starts - 1 {
			at := from + bits.TrailingZeros64(starts)
			head := binary.LittleEndian.Uint32(units[at:])
			words.push(headKey(head, bits.TrailingZeros32(head&0x80808000)/8), at)
		}
	}
	ix.nextWord = size
}

// openWords makes value exact, along with the values that begin as it does.
func (ix *Index) openWords(value []byte) {
	var head [headLen]byte
	// The source may end its first word anywhere in the value.
	for n := range copy(head[:], value) {
		ix.openHead(0, headKey(binary.LittleEndian.Uint32(head[:]), n+1), 1)
	}
	for level := 1; headLens[level] <= len(value); level++ {
		ix.openHead(level, shortKey(keyOf(value[:headLens[level]])), headLens[level])
	}
}

// openHead makes exact the values, from the shortest length given, that are filed under a key, and files them a level on.
func (ix *Index) openHead(level int, key uint32, shortest int) {
	longer, last := headLens[level+1], -1
	ix.words[level].drain(key, func(at, next int) {
		if longer < maxValueLen && at+longer < len(ix.units) {
			ix.words[level+1].reserve(1, 1)
			ix.words[level+1].push(shortKey(keyOf(ix.units[at:at+longer])), at)
		}
		repeated := ix.repeats(at, next, longer) || ix.repeats(at, last, longer)
		if last = at; repeated {
			return
		}
		near := ix.units[:min(at+longer, len(ix.units))]
		for end := nextWord(near, at+shortest); end < len(near); end = nextWord(near, end+1) {
			ix.values.put(valueKey(near[at:end]), at)
		}
	})
}

// countWords returns how many words start in units, less any in the last few.
func countWords(units []byte) int {
	n := 0
	for ; len(units) >= 8; units = units[8:] {
		n += bits.OnesCount64(binary.LittleEndian.Uint64(units) & topBits)
	}
	return n
}
