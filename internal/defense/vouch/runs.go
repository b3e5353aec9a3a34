package vouch

// runs tells whether some symbols stand in a row in a growing text, at a cost that does not depend on the
// text, however it repeats itself. It is a suffix automaton. The zero value holds the empty text.
type runs struct {
	states []state
	next   map[edge]int32
	last   int32 // the state that the whole text leads to
}

// A state is where all the runs lead that end at the same places in the text.
type state struct {
	longest int32   // of those runs
	suffix  int32   // the state of the longest suffix that ends elsewhere too, or -1 at the start
	symbols []int32 // of its edges
}

type edge struct{ from, symbol int32 }

func (r *runs) has(symbols []int32) bool {
	at, ok := int32(0), true
	for i := 0; ok && i < len(symbols); i++ {
		at, ok = r.next[edge{at, symbols[i]}]
	}
	return ok
}

func (r *runs) append(symbol int32) {
	if r.states == nil {
		r.states, r.next = []state{{suffix: -1}}, map[edge]int32{}
	}
	from := r.last
	r.last = r.add(state{longest: r.states[from].longest + 1})
	for ; from >= 0; from = r.states[from].suffix {
		if to, ok := r.next[edge{from, symbol}]; ok {
			suffix := r.split(from, symbol, to)
			r.states[r.last].suffix = suffix
			return
		}
		r.link(from, symbol, r.last)
	}
}

// split returns a state whose longest run is that of from and one symbol more, taking it out of to if need be.
func (r *runs) split(from, symbol, to int32) int32 {
	longest := r.states[from].longest + 1
	if r.states[to].longest == longest {
		return to
	}
	shorter := r.add(state{longest: longest, suffix: r.states[to].suffix})
	for _, s := range r.states[to].symbols {
		r.link(shorter, s, r.next[edge{to, s}])
	}
	for ; from >= 0 && r.next[edge{from, symbol}] == to; from = r.states[from].suffix {
		r.next[edge{from, symbol}] = shorter
	}
	r.states[to].suffix = shorter
	return shorter
}

func (r *runs) add(s state) int32 {
	r.states = append(r.states, s)
	return int32(len(r.states) - 1)
}

func (r *runs) link(from, symbol, to int32) {
	r.next[edge{from, symbol}] = to
	r.states[from].symbols = append(r.states[from].symbols, symbol)
}
