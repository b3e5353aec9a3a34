package trace

// headLens are the lengths of the keys that the start of a word is filed under in turn. Opening one makes exact the
// values that are shorter than the next.
var headLens = [...]int{headLen, 12, 32, maxValueLen}

const (
	headLen     = 4   // or the whole word, if it is shorter
	maxValueLen = 128 // longer values are looked for as passages
)

// headKey hashes up to headLen units.
func headKey(units []byte) uint32 {
	var packed uint64
	for _, unit := range units {
		packed = packed<<8 | uint64(unit&^wordStart)
	}
	return shortKey(mix(packed, 0))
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

// fileWords files the start of each new word.
func (ix *Index) fileWords() {
	const wordsPerBucket = 8
	count := 0
	for _, unit := range ix.units[ix.nextWord:] {
		count += int(unit / wordStart)
	}
	words := &ix.words[0]
	words.reserve(count, wordsPerBucket)
	for at := nextWord(ix.units, ix.nextWord); at < len(ix.units); {
		end := nextWord(ix.units, at+1)
		words.push(headKey(ix.units[at:min(end, at+headLen)]), at)
		at = end
	}
	ix.nextWord = len(ix.units)
	ix.searched = 0
}

// openWords makes value exact, along with the values that begin as it does.
func (ix *Index) openWords(value []byte) {
	// The source may end its first word anywhere in the value.
	for n := range min(headLen, len(value)) {
		ix.openHead(0, headKey(value[:n+1]), 1)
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
		last = at
		if repeated {
			return
		}
		near := ix.units[:min(at+longer, len(ix.units))]
		for end := nextWord(near, at+shortest); end < len(near); end = nextWord(near, end+1) {
			ix.values.put(valueKey(near[at:end]), at)
		}
	})
}
