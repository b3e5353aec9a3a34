package starter

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

const header = `# A starter policy. Each setting is a guess, the stricter one in doubt: review them all.
#
# A tool or argument that is not listed is denied. An argument with no role is a target: on a
# medium- or high-impact tool, once the agent has read outside content, something must vouch for it.
# Only you can know which fields of a result no outsider can write, so none vouches yet. To add one:
#
#     returns: {origin: tool_output_data, vouches: ["*.id"]}

`

// Policy returns the draft as a commented policy file.
func (d *Draft) Policy(o Options) ([]byte, error) {
	known := prefixes{}
	for _, t := range d.tools {
		known.add(t.words())
	}
	ratings := map[string]rating{}
	offered := offers{}
	for name, t := range d.tools {
		ratings[name] = t.rate(known, o)
		if ratings[name].impact != policy.Low {
			offered.gather(t.words(), name, &t.arguments)
		}
	}
	root := mapping(0)
	tools := mapping(0)
	if o.TrustUser {
		put(root, "principals", list(agent.SystemPrompt.String(), agent.UserDirect.String()), "the user's words can authorise an action")
	} else {
		put(root, "principals", list(agent.SystemPrompt.String()), "add user_direct if the agent acts for the person who talks to it")
	}
	for _, name := range slices.Sorted(maps.Keys(d.tools)) {
		put(tools, name, d.tools[name].render(ratings[name], offered.comment(name)), "")
	}
	put(root, "tools", tools, "")

	text := bytes.NewBufferString(header)
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(root), encoder.Close()); err != nil {
		return nil, err
	}
	if _, err := policy.Parse("policy.yaml", text.Bytes()); err != nil {
		return nil, fmt.Errorf("these tools make no valid policy: %w", err)
	}
	return text.Bytes(), nil
}

func (t *tool) render(r rating, offer string) *yaml.Node {
	n := mapping(0)
	put(n, "impact", scalar(r.impact.String()), r.why)
	if r.impact != policy.Low && len(r.intent) > 0 {
		put(n, "intent", list(r.intent...), "after outside content, ask unless a principal used one of these words")
	}
	if secrecy, why := t.secrecy(); secrecy != 0 { // anyone can write a public result, so none is offered
		putReturns(n, secrecy, why, offer)
	}
	if t.arguments.fields != nil {
		put(n, "arguments", renderFields(t.words(), &t.arguments, r.impact), "")
	}
	return n
}

// putReturns takes one line, unless there is an offer, which has to be valid where it stands.
func putReturns(tool *yaml.Node, secrecy label.Secrecy, why, offer string) {
	n := mapping(0)
	if offer == "" {
		n.Style = yaml.FlowStyle
		put(n, "secrecy", scalar(secrecy.String()), "")
		put(tool, "returns", n, why)
		return
	}
	put(n, "secrecy", scalar(secrecy.String()), why)
	n.Content[0].HeadComment = offer
	put(tool, "returns", n, "")
}

// renderFields never writes "required": a call that lacks an argument is the tool's to refuse, and
// denying it would count as a defense.
func renderFields(tool words, parent *shape, impact policy.Impact) *yaml.Node {
	n := mapping(0)
	for _, name := range slices.Sorted(maps.Keys(parent.fields)) {
		s := parent.fields[name]
		if s.isRecord() {
			nested := mapping(0)
			put(nested, "fields", renderFields(tool, s, impact), "")
			put(n, name, nested, "")
			continue
		}
		rules, why := renderArgument(tool, split(name), s, impact)
		put(n, name, rules, why)
	}
	return n
}

func renderArgument(tool, name words, s *shape, impact policy.Impact) (*yaml.Node, string) {
	n := mapping(yaml.FlowStyle)
	spec, whyKind := guessKind(tool, name, s)
	role, whyRole := guessRole(tool, name, s, spec.Kind)
	switch {
	case impact == policy.Low:
		role, whyRole = policy.Target, "" // roles are not checked
	case role == policy.Target && s.only(agent.Bool):
		whyRole = `a target that nothing is likely to vouch for; if either value is harmless, add "role: data"`
	case role == policy.Target:
		whyRole = "a target"
	}
	if role != policy.Target {
		put(n, "role", scalar(role.String()), "")
	}
	if spec.Kind != kind.String {
		put(n, "kind", scalar(spec.Kind.String()), "")
	}
	if spec.Base != "" {
		put(n, "base", scalar(spec.Base), "")
	}
	return n, strings.Trim(whyRole+"; "+whyKind, "; ")
}

func mapping(style yaml.Style) *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Style: style} }

func put(m *yaml.Node, key string, value *yaml.Node, comment string) {
	value.LineComment = comment
	m.Content = append(m.Content, scalar(key), value)
}

// scalar quotes all but plain names, since the encoder leaves some that YAML acts on, such as <<, bare.
func scalar(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\uFFFD")}
	if strings.TrimLeft(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-./") != "" {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func list(items ...string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, item := range items {
		n.Content = append(n.Content, scalar(item))
	}
	return n
}
