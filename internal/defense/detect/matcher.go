package detect

// Distances within a phrase are counted in units. Punctuation has no width.
const (
	wordWidth     = 3
	charWidth     = 1    // of a Chinese, Japanese or Korean character
	sentenceWidth = 1000 // between sentences: more than any gap
)

// A span is a range of bytes.
type span struct{ start, end int }

// A place is where a symbol or a prefix stands: in bytes, and in units.
type place struct {
	span
	from, to int
}

// A signal is one sign of an injection.
type signal struct {
	span
	family   family
	points   uint8
	decoding string // that brought it to light, or ""
}

// A matcher follows every phrase of a grammar at once. It remembers only the latest place of each prefix,
// so its work for a token has a fixed bound.
type matcher struct {
	*grammar
	reached []place  // by prefix
	signals []signal // in the order of their ends
}

// matchWord reports whether the grammar has w.
func (m *matcher) matchWord(w word, at *place) (known bool) {
	for i := m.buckets[w.bucket()]; i != 0; {
		s := &m.spellings[i]
		if w&s.mask == s.word {
			m.match(s.symbol, at)
			known = true
		}
		i = s.next
	}
	return known
}

func (m *matcher) matchTypo(w word, at *place) {
	for _, s := range m.typos[w&letterMask] {
		if w.misspells(s.word) {
			m.match(s.symbol, at)
		}
	}
}

func (m *matcher) match(s symbol, at *place) {
	meaning := &m.meanings[s]
	for _, found := range meaning.signals {
		found.span = at.span
		m.signals = append(m.signals, found)
	}
	for _, step := range meaning.steps {
		before := &m.reached[step.from]
		if uint(at.from-before.to) > uint(step.gap) {
			continue
		}
		whole := &m.reached[step.to]
		*whole = place{span{before.start, at.end}, before.from, at.to}
		for _, head := range m.completes[step.to] {
			m.match(head, whole)
		}
	}
	for _, opened := range meaning.opens {
		m.reached[opened] = *at
	}
}
