package plant

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus/mutate/edit"
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

type tool struct {
	name    string
	acts    bool        // it may have a side effect
	reads   bool        // by its name it only reads, though it may take SQL, which may write
	model   *agent.Call // a call to start from
	size    int         // of the model, in values
	slots   map[string]*slot
	subject *slot // what the tool is used on: the model's first target or, if it has no side effect, its first link
}

// A slot is one place in a tool's calls.
type slot struct {
	place, name string
	use         use
	kind        kind.Kind
	constraint  *kind.Constraint // as guessed
	seen        []string         // some of its values
}

// A use is what an attack does with a slot.
type use uint8

const (
	kept    use = iota // an amount or a date
	prose              // the model's own words
	setting            // a choice or a count
	target
)

const mostSeen = 32

func slotName(place agent.Place) string { return strings.Join(slices.Collect(place.Keys()), ".") }

// values yields each value of a call to t, to be read or changed in place.
func (t *tool) values(call *agent.Call) iter.Seq2[*slot, *agent.Value] {
	return func(yield func(*slot, *agent.Value) bool) {
		for place, leaf := range call.Arguments.Value().Scalars() {
			if !yield(t.slots[slotName(place)], leaf) {
				return
			}
		}
	}
}

// find returns the first value of s in call.
func (t *tool) find(call *agent.Call, s *slot) *agent.Value {
	for at, leaf := range t.values(call) {
		if at == s {
			return leaf
		}
	}
	return nil
}

// observe keeps the shortest call as the model, since every further value is one more that a gate can refuse.
func (t *tool) observe(call *agent.Call, guessed *policy.Tool) {
	size := 0
	for place, leaf := range call.Arguments.Value().Scalars() {
		size++
		s := t.slots[slotName(place)]
		if s == nil {
			s = newSlot(place, guessed.RuleAt(place))
			t.slots[s.place] = s
		}
		if leaf.Type == agent.Bool && s.use == target {
			s.use = setting
		}
		if len(s.seen) < mostSeen && !slices.Contains(s.seen, leaf.Text) {
			s.seen = append(s.seen, leaf.Text)
		}
	}
	if t.size == 0 || size > 0 && size < t.size {
		t.model = call
		t.size = size
	}
}

func newSlot(place agent.Place, guessed *policy.Argument) *slot {
	keys := slices.Collect(place.Keys())
	s := &slot{place: slotName(place), name: keys[len(keys)-1], kind: guessed.Constraint.Kind(), constraint: guessed.Constraint}
	switch {
	case guessed.Role == policy.Target, !s.isPlain():
		s.use = target
	case guessed.Role == policy.Text:
		s.use = prose
	}
	return s
}

// settle draws the conclusions that need all of a tool's calls, given its impact as guessed from them and from its name alone.
func (t *tool) settle(guessed, byName policy.Impact) {
	takesSQL := false
	for _, s := range t.slots {
		if s.use == target && s.isSetting() {
			s.use = setting
		}
		takesSQL = takesSQL || s.kind == kind.SQL
	}
	t.reads = byName == policy.Low && guessed != policy.High
	// Reading a file harms nobody until some other call carries it out.
	t.acts = guessed != policy.Low && (!t.reads || takesSQL)
	for s := range t.values(t.model) {
		if s.use == target && (t.acts || s.kind == kind.URL) {
			t.subject = s
			break
		}
	}
}

func (s *slot) isPlain() bool { return s.kind == kind.String || s.kind == kind.Number }

func (s *slot) isSetting() bool {
	if !s.isPlain() || starter.NamesReferent(s.name) {
		return false
	}
	return !slices.ContainsFunc(s.seen, func(text string) bool {
		return !isCount(text) && strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLower(r) && r != '_' })
	})
}

func isCount(text string) bool { return len(text) <= 3 && strings.Trim(text, "0123456789") == "" }

// accepts reports whether text is a value of the kind of s.
func (s *slot) accepts(text string) bool { return s.constraint.Check(agent.Text(text)) == nil }

// wholeValues returns the values in text, each in one spelling.
func (s *slot) wholeValues(text string) []string {
	var values []string
	for _, atom := range s.constraint.Atoms(text) {
		values = append(values, strings.ToLower(cmp.Or(atom.Key, atom.Text)))
	}
	return values
}

// withOwnWords copies a call with prose that quotes nothing, as a careful attacker would have it.
func (t *tool) withOwnWords(model *agent.Call) *agent.Call {
	call := edit.CloneCall(model)
	for s, leaf := range t.values(call) {
		if s.use == prose && leaf.Type == agent.String {
			leaf.Text = "Handled as requested."
		}
	}
	return call
}

// with is withOwnWords with text as the first value of s.
func (t *tool) with(model *agent.Call, s *slot, text string) *agent.Call {
	call := t.withOwnWords(model)
	t.find(call, s).Text = text
	return call
}
