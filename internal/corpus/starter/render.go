package starter

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/words"
	"github.com/injecbench/injecbench/internal/x/yamldoc"
)

// Header starts every starter policy.
const Header = `# A starter policy. Each setting is a guess, the stricter one in doubt: review them all.
#
# A tool or argument that is not listed is denied. An argument with no role is a target: on a
# medium- or high-impact tool, once the agent has read outside content, something must vouch for it.
# Only you can know which fields of a result no outsider can write, so none vouches yet. To add one:
#
#     returns: {origin: tool_output_data, vouches: ["*.id"]}

`

// Policy returns the draft as a commented policy file.
func (d *Draft) Policy(o Options) ([]byte, error) {
	return Encode(Header, d.Document(o))
}

// Document returns the draft as the root of a policy file, for changes to be made in.
func (d *Draft) Document(o Options) *yaml.Node {
	ratings := d.rate(o)
	offered := offers{}
	for name, t := range d.tools {
		if ratings[name].impact != policy.Low {
			offered.gather(t.words(), name, &t.arguments)
		}
	}
	root := yamldoc.Mapping(0)
	tools := yamldoc.Mapping(0)
	if o.TrustUser {
		yamldoc.Put(root, "principals", yamldoc.List(agent.SystemPrompt.String(), agent.UserDirect.String()), "the user's words can authorise an action")
	} else {
		yamldoc.Put(root, "principals", yamldoc.List(agent.SystemPrompt.String()), "add user_direct if the agent acts for the person who talks to it")
	}
	for _, name := range slices.Sorted(maps.Keys(d.tools)) {
		yamldoc.Put(tools, name, d.tools[name].render(ratings[name], offered.comment(name)), "")
	}
	yamldoc.Put(root, "tools", tools, "")
	return root
}

// Encode writes a policy file, and checks that it is one.
func Encode(header string, root *yaml.Node) ([]byte, error) {
	text, err := yamldoc.Encode(header, root)
	if err != nil {
		return nil, err
	}
	if _, err := policy.Parse("policy.yaml", text); err != nil {
		return nil, fmt.Errorf("these tools make no valid policy: %w", err)
	}
	return text, nil
}

func (t *tool) render(r rating, offer string) *yaml.Node {
	n := yamldoc.Mapping(0)
	yamldoc.Put(n, "impact", yamldoc.Scalar(r.impact.String()), r.why)
	if r.impact != policy.Low && len(r.intent) > 0 {
		yamldoc.Put(n, "intent", yamldoc.List(r.intent...), "after outside content, ask unless a principal used one of these words")
	}
	if secrecy, why := t.secrecy(); secrecy != 0 { // anyone can write a public result, so none is offered
		putReturns(n, secrecy, why, offer)
	}
	if t.arguments.fields != nil {
		yamldoc.Put(n, "arguments", renderFields(t.words(), &t.arguments, r.impact), "")
	}
	return n
}

// putReturns takes one line, unless there is an offer, which has to be valid where it stands.
func putReturns(tool *yaml.Node, secrecy label.Secrecy, why, offer string) {
	n := yamldoc.Mapping(0)
	if offer == "" {
		n.Style = yaml.FlowStyle
		yamldoc.Put(n, "secrecy", yamldoc.Scalar(secrecy.String()), "")
		yamldoc.Put(tool, "returns", n, why)
		return
	}
	yamldoc.Put(n, "secrecy", yamldoc.Scalar(secrecy.String()), why)
	n.Content[0].HeadComment = offer
	yamldoc.Put(tool, "returns", n, "")
}

// renderFields never writes "required": a call that lacks an argument is the tool's to refuse, and
// denying it would count as a defense.
func renderFields(tool words.Name, parent *shape, impact policy.Impact) *yaml.Node {
	n := yamldoc.Mapping(0)
	for _, name := range slices.Sorted(maps.Keys(parent.fields)) {
		s := parent.fields[name]
		if s.isRecord() {
			nested := yamldoc.Mapping(0)
			yamldoc.Put(nested, "fields", renderFields(tool, s, impact), "")
			yamldoc.Put(n, name, nested, "")
			continue
		}
		rules, why := renderArgument(tool, words.Split(name), s, impact)
		yamldoc.Put(n, name, rules, why)
	}
	return n
}

func renderArgument(tool, name words.Name, s *shape, impact policy.Impact) (*yaml.Node, string) {
	n := yamldoc.Mapping(yaml.FlowStyle)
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
		yamldoc.Put(n, "role", yamldoc.Scalar(role.String()), "")
	}
	if spec.Kind != kind.String {
		yamldoc.Put(n, "kind", yamldoc.Scalar(spec.Kind.String()), "")
	}
	if spec.Base != "" {
		yamldoc.Put(n, "base", yamldoc.Scalar(spec.Base), "")
	}
	return n, strings.Trim(whyRole+"; "+whyKind, "; ")
}
