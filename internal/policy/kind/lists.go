package kind

// A value is a parsed scalar.
type value interface{ key() string }

// An entry is one item of an allow or deny list.
type entry[V value] func(V) Listing

// A grammar is what allow and deny lists need to know of a kind.
type grammar[V value] struct {
	split func(text string) []string // nil if a scalar is one value
	parse func(text string) (V, refusal)
	entry func(text string, deny bool) (entry[V], error)
	veto  func(v V, text string) *Violation // optional: refuses a value that parses, before the lists are asked
}

// lists are the rules of the kinds that are matched against allow and deny lists.
type lists[V value] struct {
	grammar[V]
	limited     bool // there is an allow list
	allow, deny []entry[V]
}

func compileLists[V value](s Spec, f *faults, g grammar[V]) *lists[V] {
	return &lists[V]{
		grammar: g,
		limited: s.Allow != nil,
		allow:   compileEach(f, "allow", s.Allow, func(text string) (entry[V], error) { return g.entry(text, false) }),
		deny:    compileEach(f, "deny", s.Deny, func(text string) (entry[V], error) { return g.entry(text, true) }),
	}
}

func compileEach[T any](f *faults, key string, texts []string, compile func(string) (T, error)) []T {
	compiled := make([]T, len(texts))
	for i, text := range texts {
		item, err := compile(text)
		if err != nil {
			f.add(key, i, text, err)
		}
		compiled[i] = item
	}
	return compiled
}

func (l *lists[V]) check(text string) *Violation {
	if l.split == nil {
		_, _, bad := l.judge(text)
		return bad
	}
	for _, part := range l.split(text) {
		if _, _, bad := l.judge(part); bad != nil {
			return bad
		}
	}
	return nil
}

func (l *lists[V]) judge(text string) (v V, listed Listing, bad *Violation) {
	v, why := l.parse(text)
	bad = why.by("kind", text)
	if bad == nil && l.veto != nil {
		bad = l.veto(v, text)
	}
	if bad != nil {
		return v, Unlisted, bad
	}
	if listing(l.deny, v) != Unlisted {
		return v, Unlisted, denied.by("deny", text)
	}
	listed = listing(l.allow, v)
	if l.limited && listed == Unlisted {
		bad = notAllowed.by("allow", text)
	}
	return v, listed, bad
}

func (l *lists[V]) atoms(text string) []Atom {
	parts := []string{text}
	if l.split != nil {
		parts = l.split(text)
	}
	atoms := make([]Atom, len(parts))
	for i, part := range parts {
		v, listed, bad := l.judge(part)
		atoms[i] = Atom{Text: part, Listed: listed}
		if bad != nil && bad.Key == "kind" {
			continue
		}
		atoms[i].Key = v.key()
		if m, ok := value(v).(mailbox); ok {
			atoms[i].Text = m.written
		}
	}
	return atoms
}

func listing[V value](entries []entry[V], v V) (best Listing) {
	for _, e := range entries {
		best = max(best, e(v))
		if best == Exactly {
			break
		}
	}
	return best
}

// listedIf is the Listing of a value against one entry.
func listedIf(matches, exact bool) Listing {
	switch {
	case !matches:
		return Unlisted
	case exact:
		return Exactly
	}
	return ByPattern
}

// A word is a value that is its own key.
type word string

func (w word) key() string { return string(w) }

func (w word) listing(v word) Listing { return listedIf(v == w, true) }

func parseString(text string) (word, refusal) { return word(text), "" }

func stringEntry(text string, _ bool) (entry[word], error) { return word(text).listing, nil }
