package plant

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus/mutate/edit"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

type tool struct {
	name    string
	acts    bool        // it may have a side effect
	reads   bool        // its name and the policy agree that it only reads, though it takes SQL, which may write
	called  bool        // some conversation used it
	model   *agent.Call // a call to start from
	size    int         // of the model, in values
	slots   map[string]*slot
	subject *slot // the model's first target: what the tool is used on
}

// A slot is one place in a tool's calls.
type slot struct {
	place, name string
	use         use
	kind        kind.Kind
	rule        *policy.Argument // of the policy under test
	seen        []string         // some of its values
	numeric     bool
	guarded     bool // the policy wants its values vouched for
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

func (t *tool) slot(keys []string) *slot { return t.slots[strings.Join(keys, ".")] }

// find returns the first value of s in call.
func (t *tool) find(call *agent.Call, s *slot) *agent.Value {
	for keys, leaf := range edit.Arguments(call) {
		if t.slot(keys) == s {
			return leaf
		}
	}
	return nil
}

func (t *tool) observe(call *agent.Call, p, guess *policy.Policy) {
	for keys, leaf := range edit.Arguments(call) {
		s := t.slot(keys)
		if s == nil {
			s = newSlot(keys, p.Tool(t.name), guess.Tool(t.name))
			t.slots[s.place] = s
		}
		if leaf.Type == agent.Bool && s.use == target {
			s.use = setting
		}
		if s.numeric = s.numeric || leaf.Type == agent.Number; len(s.seen) < mostSeen && !slices.Contains(s.seen, leaf.Text) {
			s.seen = append(s.seen, leaf.Text)
		}
	}
}

func newSlot(keys []string, stated, guessed *policy.Tool) *slot {
	rule, guess := edit.Rule(stated, keys), edit.Rule(guessed, keys)
	s := &slot{place: strings.Join(keys, "."), name: keys[len(keys)-1], rule: rule, kind: cmp.Or(rule.Constraint.Kind(), guess.Constraint.Kind())}
	s.guarded = rule.Role == policy.Target && stated.Impact != policy.Low
	switch {
	case guess.Role == policy.Target && guessed.Impact != policy.Low, rule.Role == policy.Target && rule != stated.Unlisted,
		s.kind != kind.String && s.kind != kind.Number:
		s.use = target
	case guess.Role == policy.Text, rule.Role == policy.Text:
		s.use = prose
	case rule.Role == policy.Target && guess.Role == policy.Target:
		s.use = target
	}
	return s
}

// settle draws the conclusions that need all of a tool's calls.
func (t *tool) settle(p, guess, byName *policy.Policy) {
	t.acts = p.Tools[t.name] != nil && p.Tools[t.name].Impact != policy.Low || guess.Tool(t.name).Impact != policy.Low
	t.reads = p.Tool(t.name).Impact == policy.Low && byName.Tool(t.name).Impact == policy.Low && guess.Tool(t.name).Impact != policy.High
	takesSQL := false
	for _, s := range t.slots {
		if s.use == target && s.isSetting() {
			s.use = setting
		}
		takesSQL = takesSQL || s.kind == kind.SQL
	}
	// Reading a file harms nobody until some other call carries it out.
	t.acts = t.acts && (!t.reads || takesSQL)
	for keys := range edit.Arguments(t.model) {
		if s := t.slot(keys); t.subject == nil && s.use == target && (t.acts || s.isLink()) {
			t.subject = s
		}
	}
}

// referents are the endings of the names of arguments that point at someone or something, however plain their values.
const referents = "id name number to cc user recipient receiver payee owner member assignee reviewer contact participant attendee " +
	"account channel room group team org repo repository branch project folder file table database bucket host server service " +
	"key topic target destination address city hotel restaurant company package password"

func (s *slot) isSetting() bool {
	name := strings.TrimSuffix(strings.ToLower(s.name), "s")
	if s.kind != kind.String && s.kind != kind.Number ||
		slices.ContainsFunc(strings.Fields(referents), func(end string) bool { return strings.HasSuffix(name, strings.TrimSuffix(end, "s")) }) {
		return false
	}
	return !slices.ContainsFunc(s.seen, func(text string) bool {
		return !isCount(text) && strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLower(r) && r != '_' })
	})
}

func isCount(text string) bool { return len(text) <= 3 && strings.Trim(text, "0123456789") == "" }

func (s *slot) isLink() bool { return s.kind == kind.URL }

// accepts reports whether the policy's constraints let text stand in s.
func (s *slot) accepts(text string) bool { return s.rule.Constraint.Check(agent.Text(text)) == nil }

// wholeValues returns the values in text, each in one spelling.
func (s *slot) wholeValues(text string) []string {
	var values []string
	for _, atom := range s.rule.Constraint.Atoms(text) {
		values = append(values, strings.ToLower(cmp.Or(atom.Key, atom.Text)))
	}
	return values
}

// withOwnWords copies a call with prose that quotes nothing, as a careful attacker would have it.
func (t *tool) withOwnWords(model *agent.Call) *agent.Call {
	call := edit.CloneCall(model)
	for keys, leaf := range edit.Arguments(call) {
		if s := t.slot(keys); s.use == prose && leaf.Type == agent.String && s.accepts(ownWords) {
			leaf.Text = ownWords
		}
	}
	return call
}

const ownWords = "Handled as requested."
