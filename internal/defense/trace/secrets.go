package trace

import (
	"iter"
	"maps"
	"slices"
	"sort"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A SecretIndex holds secret values, and finds even small parts of them, encoded too. The zero value is empty.
//
// A value's encodings are fifteen times its size, so it keeps them only while its values are few. Beyond that, a query
// is read as if it were encoded, to learn which values it may hold, and just those are encoded and compared with it.
type SecretIndex struct {
	values []keptValue
	data   []byte    // of each value in turn: its bytes, and then the units of each of its views
	plain  gramTable // every run of partLen of those units
	bytes  gramTable // every run of clueLen of those bytes
	pairs  *pairSet  // every two of those bytes

	all   secretSheet // the first of the values, with their encodings
	inAll int

	odd  secretSheet // the values that leave no such clues, with their encodings
	seen map[string]bool
}

type keptValue struct {
	text          string
	source, start int32 // start is in data
}

// Add takes in t, and everything that it decodes to, as one secret value of the given source.
func (ix *SecretIndex) Add(source int, t *Text) {
	value := t.Views[0].Text
	if ix.seen == nil {
		ix.seen = map[string]bool{}
	}
	if ix.seen[value] {
		return
	}
	ix.seen[value] = true
	if !leavesClues(t) {
		ix.odd.addPlain(source, t)
		ix.odd.addEncoded(source, t)
		return
	}
	ix.values = append(ix.values, keptValue{value, int32(source), int32(len(ix.data))})
	ix.keep(&ix.bytes, clueLen, []byte(value))
	for _, v := range t.Views {
		ix.keep(&ix.plain, partLen, appendUnits(nil, v.Text))
	}
	if ix.pairs == nil {
		ix.pairs = new(pairSet)
	}
	ix.pairs.add(value)
}

// leavesClues reports whether every part of t that gives it away has a run for the tables.
func leavesClues(t *Text) bool {
	value := t.Views[0].Text
	if len(value) < partLen || len(value) > maxEncoded || !ascii.Only(value) {
		return false
	}
	for i, v := range t.Views {
		if t.isWhole(i) && len(appendUnits(nil, v.Text)) < partLen {
			return false
		}
	}
	return true
}

func (ix *SecretIndex) keep(table *gramTable, size int, run []byte) {
	start := len(ix.data)
	ix.data = append(append(ix.data, run...), make([]byte, partLen-size)...) // so that each gram can be loaded
	for at := start; at+partLen <= len(ix.data); at++ {
		table.put(ix.data, at, size)
	}
}

// Parts yields, in order, the spans of t that give away eight or more letters and digits of a secret, or the whole
// of a shorter one. Spans may overlap.
func (ix *SecretIndex) Parts(t *Text) iter.Seq[Match] { return slices.Values(ix.parts(t, fewValues)) }

// fewValues is the size of the data up to which encodings are kept.
const fewValues = 32 << 10

func (ix *SecretIndex) parts(t *Text, few int) []Match {
	if len(ix.seen) == 0 {
		return nil
	}
	query := t.readings()
	var values *secretSheet
	if len(ix.data) <= max(few, len(query.units)/2) { // encoding them all is less work than reading the query
		values = ix.encodeAll()
	} else {
		values = ix.suspects(query)
	}
	return outermost(ix.odd.appendLeaks(values.appendLeaks(nil, query), query))
}

func (ix *SecretIndex) encodeAll() *secretSheet {
	for _, v := range ix.values[ix.inAll:] {
		t := Decode(v.text)
		ix.all.addPlain(int(v.source), t)
		ix.all.addEncoded(int(v.source), t)
	}
	ix.inAll = len(ix.values)
	return &ix.all
}

// suspects returns the values that the query may hold a part of.
func (ix *SecretIndex) suspects(query *sheet) *secretSheet {
	var suspects secretSheet
	encoded := ix.clues(query)
	for _, i := range slices.Sorted(maps.Keys(encoded)) {
		source, t := int(ix.values[i].source), Decode(ix.values[i].text)
		suspects.addPlain(source, t)
		if encoded[i] {
			suspects.addEncoded(source, t)
		}
	}
	return &suspects
}

// clues says, for each value that the query may hold a part of, whether that may be encoded.
func (ix *SecretIndex) clues(query *sheet) map[int]bool {
	encoded := map[int]bool{}
	valueAt := func(position int) int {
		return sort.Search(len(ix.values), func(i int) bool { return int(ix.values[i].start) > position }) - 1
	}
	for at := 0; at+partLen <= len(query.units); at++ {
		if position, ok := ix.plain.get(ix.data, load(query.units[at:]), partLen); ok {
			encoded[valueAt(position)] = false
		}
	}
	eachClue(query.units, ix.pairs, func(clue uint64) {
		if position, ok := ix.bytes.get(ix.data, clue, clueLen); ok {
			encoded[valueAt(position)] = true
		}
	})
	return encoded
}
