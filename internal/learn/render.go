package learn

import (
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/yamldoc"
)

const header = `# Learned by "injecbench init". Edit it freely: running init again keeps your changes.
#
# A tool or argument that is not listed is denied. Once the agent has read outside content, a tool with
# an intent list needs the user to have said one of those words, and an argument with no role is a target:
# the user's words must vouch for it, or a field under vouchedBy, or what it delegates to.

`

// render returns the starter policy with the learned intents, and the edits of each question that got a yes.
func (s *study) render(questions []*Question, answers Answers) ([]byte, error) {
	if answers == nil {
		return s.draft.Policy(s.options)
	}
	root := s.draft.Document(s.options)
	for _, t := range s.tools {
		edit{t.at("intent"), nil}.apply(root)
		if t.intent != nil {
			edit{t.at("intent"), yamldoc.List(t.intent...)}.apply(root)
		}
	}
	for _, q := range questions {
		for _, e := range q.edits {
			if answers[q.key] {
				e.apply(root)
			}
		}
	}
	yamldoc.Get(root, "principals").LineComment = "whose words can authorise an action"
	putFirst(root, "principals", "files")
	tools := yamldoc.Get(root, "tools")
	for _, t := range s.tools {
		tidyTool(yamldoc.Get(tools, t.Name), tools)
	}
	return starter.Encode(header, root)
}

func (e edit) apply(n *yaml.Node) {
	key := e.place[len(e.place)-1]
	for _, outer := range e.place[:len(e.place)-1] {
		if yamldoc.Get(n, outer) == nil {
			yamldoc.Put(n, outer, yamldoc.Mapping(yaml.FlowStyle), "")
		}
		n = yamldoc.Get(n, outer)
	}
	old := yamldoc.Get(n, key)
	switch {
	case e.value == nil:
		yamldoc.Remove(n, key)
	case old == nil || old.Kind != yaml.SequenceNode:
		yamldoc.Put(n, key, new(*e.value), e.value.LineComment)
	default:
		for _, item := range e.value.Content {
			if !slices.ContainsFunc(old.Content, func(known *yaml.Node) bool { return known.Value == item.Value }) {
				old.Content = append(slices.Clip(old.Content), item)
			}
		}
	}
}

// putFirst moves these keys to the start of a mapping.
func putFirst(m *yaml.Node, keys ...string) {
	for _, key := range slices.Backward(keys) {
		if value := yamldoc.Get(m, key); value != nil {
			yamldoc.Remove(m, key)
			m.Content = slices.Insert(m.Content, 0, yamldoc.Scalar(key), value)
		}
	}
}

// tidyTool leaves one comment, on the impact, and one line for each setting. A plain reader takes one line in all.
func tidyTool(t, tools *yaml.Node) {
	impact := yamldoc.Get(t, "impact")
	why := impact.LineComment
	dropComments(t)
	putFirst(t, "impact", "intent", "reads", "writes", "returns")
	if returns := yamldoc.Get(t, "returns"); returns != nil {
		returns.Style = yaml.FlowStyle
	}
	reads := impact.Value == policy.Low.String()
	arguments := yamldoc.Get(t, "arguments")
	if !reads {
		impact.LineComment = why
		tidyArguments(arguments, tools)
		return
	}
	if yamldoc.Get(t, "reads") == nil {
		yamldoc.Remove(t, "arguments") // none is checked, and the next call may have another
		t.Style = yaml.FlowStyle
	}
}

func dropComments(n *yaml.Node) {
	n.HeadComment = ""
	n.LineComment = ""
	for _, inner := range n.Content {
		dropComments(inner)
	}
}

// tidyArguments closes each target to the fields that it does not name, and names a tool alone where all its fields count.
func tidyArguments(arguments, tools *yaml.Node) {
	for i := 1; arguments != nil && i < len(arguments.Content); i += 2 {
		a := arguments.Content[i]
		if fields := yamldoc.Get(a, "fields"); fields != nil {
			tidyArguments(fields, tools)
			continue
		}
		if role := yamldoc.Get(a, "role"); role != nil && role.Value == policy.Text.String() {
			yamldoc.Remove(a, "delegate") // these were meant for data
			yamldoc.Remove(a, "asRead")
		}
		if yamldoc.Get(a, "role") != nil || yamldoc.Get(a, "allow") != nil {
			continue
		}
		by := yamldoc.Get(a, "vouchedBy")
		var whole []string
		for k := 0; by != nil && k < len(by.Content); k += 2 {
			name := by.Content[k].Value
			if len(by.Content[k+1].Content) == len(yamldoc.Get(yamldoc.Get(yamldoc.Get(tools, name), "returns"), "vouches").Content) {
				whole = append(whole, name)
			}
		}
		if by == nil || 2*len(whole) == len(by.Content) {
			yamldoc.Put(a, "vouchedBy", yamldoc.List(whole...), "")
		}
	}
}
