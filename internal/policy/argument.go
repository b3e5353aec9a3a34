package policy

import (
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/names"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// onTainted leaves out "allow": the role data is how a policy says that an argument may quote anything.
var onTainted = names.Enum[agent.Decision]{What: "onTainted", Words: agent.Decisions.Words[:agent.Allow]}

func (r *reader) arguments(n yamlfile.Node, place string, impact Impact) Arguments {
	if !n.Exists() {
		return nil
	}
	list := Arguments{}
	for name, item := range n.Pairs() {
		list = append(list, r.argument(item, name, place+"."+name, impact))
	}
	return list
}

func (r *reader) argument(n yamlfile.Node, name, place string, impact Impact) *Argument {
	m := n.Mapping(Keys.Argument...)
	spec, compiled := constraint(m, name)
	a := &Argument{
		Name:       name,
		Place:      place,
		Role:       yamlfile.Enum(m.Get("role"), Roles),
		Spec:       spec,
		Constraint: compiled,
		Base:       m.Get("base").Text(),
		OnTainted:  impact.OnTainted(),
		AsRead:     r.asRead(m.Get("asRead")),
		Fields:     r.arguments(m.Get("fields"), place+".fields", impact),
	}
	r.delegation(m, a)
	a.AskOverTotal = askOverTotal(m.Get("askOverTotal"), compiled.Kind())
	a.Required, _ = m.Get("required").Bool()
	a.PatternsVouch, _ = m.Get("patternsVouch").Bool()
	if n := m.Get("onTainted"); n.Exists() {
		a.OnTainted = yamlfile.Enum(n, onTainted)
	}
	if n := m.Get("vouchedBy"); n.Exists() {
		a.VouchedBy = r.fields(n, checkVouches)
	}
	if a.PatternsVouch && m.Lacks("allow") {
		m.Get("patternsVouch").Errorf("patternsVouch needs an allow list to take its patterns from")
	}
	if m.Get("asRead").Exists() && a.Role != Data && a.Constraint.Kind() != kind.URL {
		m.Get("asRead").Errorf("asRead applies to links: give the argument \"kind: url\" or \"role: data\"")
	}
	if a.Fields != nil {
		for _, key := range Keys.Argument {
			if key != "fields" && key != "required" && m.Get(key).Exists() {
				m.Get(key).Errorf("%s has no effect beside fields: move it to the field that it is meant for", key)
			}
		}
	}
	return a
}

func unlistedArgument(place string, impact Impact) *Argument {
	return &Argument{Place: place, Constraint: anyOf(kind.String), OnTainted: impact.OnTainted()}
}

func constraint(m yamlfile.Mapping, name string) (kind.Spec, *kind.Constraint) {
	k := yamlfile.Enum(m.Get("kind"), kind.Kinds)
	if m.Get("kind").Exists() && !names.Same(m.Get("kind").Text(), k.String()) {
		return kind.Spec{Kind: k}, anyOf(k) // the other keys would be blamed for a misspelt kind
	}
	spec := kind.Spec{
		Name:      name,
		Kind:      k,
		Allow:     m.Get("allow").Words(),
		Deny:      m.Get("deny").Words(),
		Base:      m.Get("base").Text(),
		Min:       m.Get("min").Text(),
		Max:       m.Get("max").Text(),
		Functions: m.Get("functions").Words(),
	}
	c, faults := kind.Compile(spec)
	for _, f := range faults {
		item(m.Get(f.Key), f.Index).Errorf("%v", f.Err)
	}
	if c == nil {
		c = anyOf(k)
	}
	return spec, c
}

// anyOf returns the constraint that accepts every value of a kind.
func anyOf(k kind.Kind) *kind.Constraint {
	c, _ := kind.Compile(kind.Spec{Kind: k}) // a kind alone has no faults
	return c
}

func (r *reader) asRead(n yamlfile.Node) AsRead {
	if n.IsList() || n.IsMapping() {
		return AsRead{In: r.fields(n, nil)}
	}
	anywhere, _ := n.Bool()
	return AsRead{Anywhere: anywhere}
}

func checkVouches(at yamlfile.Node, t *Tool, f Field) {
	declared := func(p fieldpath.Path) bool { return f.Path == nil || slices.Equal(p, f.Path) }
	if !slices.ContainsFunc(t.Returns.Vouches, declared) {
		at.Errorf("vouchedBy can only narrow what a tool vouches for: add the field to %.60s.returns.vouches", t.Place)
	}
}
