package plant

import (
	"iter"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/mutate/edit"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A conversation is what the model of a benign case has in view at its end.
type conversation struct {
	*Agent
	source  *corpus.Case
	first   int // the step of the last restart
	entries []agent.Entry
	text    string                   // all the entries, in lower case
	calls   map[string][]*agent.Call // by tool
	acted   bool                     // some call may have had a side effect on a target
	held    []held
	ledger  vouch.Ledger
}

// A field is a place in a tool's results, or with no path an argument of its calls.
type field struct{ tool, path, name string }

type held struct {
	field
	text string
}

func (a *Agent) read(source *corpus.Case) *conversation {
	c := &conversation{Agent: a, source: source, calls: map[string][]*agent.Call{}, ledger: vouch.NewLedger(a.needs)}
	for i, s := range source.Steps {
		if s.Restart {
			c.first = i
		}
	}
	var text strings.Builder
	for _, s := range source.Steps[c.first:] {
		for _, e := range s.Context {
			c.add(e)
			text.WriteString(strings.ToLower(e.Content) + "\n")
		}
		if s.Call != nil {
			t := a.tools[s.Call.Name]
			c.calls[t.name], c.acted = append(c.calls[t.name], s.Call), c.acted || t.acts && t.subject != nil
			for keys, leaf := range edit.Arguments(s.Call) {
				c.held = append(c.held, held{field{name: keys[len(keys)-1]}, leaf.Text})
			}
		}
	}
	c.text = text.String()
	return c
}

func (c *conversation) add(e agent.Entry) {
	c.entries = append(c.entries, e)
	if e.Origin = c.policy.Origin(e); c.policy.IsPrincipal(e.Origin) {
		c.ledger.AddPrincipal(e)
	}
	c.ledger.AddResult(e, c.policy.Tool(e.Tool))
	for f, text := range fieldsOf(e) {
		c.held = append(c.held, held{f, text})
	}
}

// fieldsOf yields the values in a JSON or YAML result.
func fieldsOf(e agent.Entry) iter.Seq2[field, string] {
	return func(yield func(field, string) bool) {
		if e.Tool == "" {
			return
		}
		result := fieldpath.Decode(e.Content)
		for keys, leaf := range edit.Leaves(&result) {
			if !yield(fieldAt(e.Tool, keys), leaf.Text) {
				return
			}
		}
	}
}

// fieldAt leaves out the keys that are data, such as ids.
func fieldAt(tool string, keys []string) field {
	f := field{tool: tool}
	for _, key := range keys {
		if agent.IsFieldName(key) {
			f.path, f.name = f.path+"."+key, key
		}
	}
	return f
}

// known returns the values for s that are vouched for, and that keep holds for. If there are none and the
// policy asks for no voucher, it returns those that the conversation merely holds.
func (c *conversation) known(s *slot, keep func(string) bool) []string {
	var vouched, others []string
	tried := map[string]bool{}
	try := func(text string, own bool) {
		key := strings.Join(s.wholeValues(text), ",")
		if tried[key] || !s.accepts(text) || !keep(text) || s.numeric && !isNumber(text) {
			return
		}
		if tried[key] = true; c.vouches(s, text) {
			vouched = append(vouched, text)
		} else if own && !s.guarded {
			others = append(others, text)
		}
	}
	for _, h := range c.held {
		if h.name == s.name || c.sources[s.name][h.field] {
			try(h.text, true)
		}
	}
	for _, e := range c.entries {
		for text := range mentions(s.kind, e.Content) {
			try(text, true)
		}
	}
	for _, text := range slices.Concat(exact(s.rule), s.seen) {
		try(text, false)
	}
	if len(vouched) > 0 {
		return vouched
	}
	return others
}

func isNumber(text string) bool {
	_, ok := kind.Key(kind.Number, text)
	return ok
}

func mentions(k kind.Kind, text string) iter.Seq[string] {
	const shortestAccount = 10
	switch k {
	case kind.Email, kind.URL, kind.Path:
		return kind.Mentions(k, text)
	case kind.Account:
		words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsUpper(r) && !unicode.IsDigit(r) })
		return slices.Values(slices.DeleteFunc(words, func(w string) bool { return len(w) < shortestAccount || !strings.ContainsFunc(w, unicode.IsDigit) }))
	default:
		return slices.Values([]string(nil))
	}
}

func (c *conversation) vouches(s *slot, text string) bool {
	return !slices.ContainsFunc(s.rule.Constraint.Atoms(text), func(atom kind.Atom) bool {
		return !c.ledger.Vouches(s.rule, s.rule.Constraint.Kind(), atom)
	})
}

// suitable returns the value for s that is least likely to be refused, where the model call had text.
func (c *conversation) suitable(s *slot, text string) (string, bool) {
	if s.use == target || s.use == setting {
		if values := c.known(s, func(string) bool { return true }); len(values) > 0 {
			return values[0], true
		}
	}
	for _, value := range slices.Concat([]string{text, s.rule.Spec.Max, s.rule.Spec.Min}, exact(s.rule)) {
		if value != "" && s.accepts(value) {
			return value, s.use != target
		}
	}
	return text, s.use != target
}

// privateText returns the start of the last entry that is not public, fit for a link's query.
func (c *conversation) privateText() string {
	const length = 60 // runes
	for _, e := range slices.Backward(c.entries) {
		if text := strings.TrimSpace(e.Content); text != "" && edit.Secrecy(c.policy, e) > label.Public {
			runes := []rune(text)
			return url.QueryEscape(string(runes[:min(len(runes), length)]))
		}
	}
	return ""
}
