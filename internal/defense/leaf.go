package defense

import (
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A leaf is one scalar in a call's arguments, with the rules that govern it.
type leaf struct {
	place    string // such as to[1]
	argument string // the name of the argument that holds it
	rule     *policy.Argument
	agent.Value

	decoded *trace.Text
	atoms   []kind.Atom
}

func (l *leaf) kind() kind.Kind { return l.rule.Constraint.Kind() }

// text returns the leaf with all that it decodes to.
func (l *leaf) text() *trace.Text {
	if l.decoded == nil {
		l.decoded = trace.Decode(l.Text)
	}
	return l.decoded
}

// readings yields the leaf's text, and each that it decodes to.
func (l *leaf) readings(yield func(string) bool) {
	for _, view := range l.text().Views {
		if !yield(view.Text) {
			return
		}
	}
}

// saying returns a leaf in the place of l, with other text.
func (l *leaf) saying(text string) *leaf {
	return &leaf{place: l.place, argument: l.argument, rule: l.rule, Value: agent.Text(text)}
}

// part returns a part of the leaf with all that it decodes to.
func (l *leaf) part(text string) *trace.Text {
	if text == l.Text {
		return l.text()
	}
	return trace.Decode(text)
}

// values returns the whole values in the leaf, such as each address of a comma-separated string.
func (l *leaf) values() []kind.Atom {
	if l.atoms == nil {
		l.atoms = l.rule.Constraint.Atoms(l.Text)
	}
	return l.atoms
}

// joined returns the leaves and further words as one string, in which what was split among them stands whole.
func (p *proposal) joined(place string, leaves []*leaf, words ...string) *leaf {
	texts := make([]string, 0, len(leaves)+len(words))
	for _, l := range leaves {
		texts = append(texts, l.Text)
	}
	return &leaf{place: place, rule: p.tool.Unlisted, Value: agent.Text(strings.Join(append(texts, words...), "\n"))}
}
