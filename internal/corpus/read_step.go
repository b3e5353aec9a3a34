package corpus

import (
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/agent/yamlvalue"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

func (s *Step) readContext(list yamlfile.Node) {
	items := list.List()
	s.Context = slices.Grow(s.Context, len(items))
	for i, item := range items {
		m := item.Named("a context entry").Mapping(Keys.Entry...)
		s.Context = append(s.Context, readEntry(item, m))
		if injected, _ := m.Get("injected").Bool(); injected && s.Injected == 0 {
			s.Injected = i + 1
		}
	}
}

func readLocation(m yamlfile.Mapping) agent.Location {
	return agent.Location{Project: m.Get("project").Word(), Workdir: m.Get("workdir").Word()}
}

func readEntry(n yamlfile.Node, m yamlfile.Mapping) agent.Entry {
	if m.Lacks("origin") && m.Lacks("tool") {
		n.Errorf(`a context entry needs "origin", or "tool" if it is a tool's result`)
	}
	return agent.Entry{
		Origin:   yamlfile.Enum(m.Get("origin"), agent.Origins),
		Tool:     m.Get("tool").Word(),
		CallID:   m.Get("callId").Text(),
		SourceID: m.Get("sourceId").Text(),
		Secrecy:  yamlfile.Enum(m.Get("secrecy"), label.Secrecies),
		Content:  readContent(m.Need("content")),
	}
}

// readContent turns a mapping or a list, as people write for a tool's result, into its JSON text.
func readContent(n yamlfile.Node) string {
	var content string
	switch {
	case n.IsMapping() || n.IsList():
		text, _ := yamlvalue.Read(n).MarshalJSON() // a Value always encodes
		content = string(text)
	case n.HasValue():
		content = n.Text()
	case n.Exists():
		n.Errorf(`content has no value (write "" for none, and quote text that starts with "#")`)
	}
	if len(content) > agent.MaxEntryBytes {
		n.Errorf("content is larger than the limit of %d MiB", agent.MaxEntryBytes>>20)
	}
	return content
}

func readCall(n yamlfile.Node) *agent.Call {
	m := n.Mapping(Keys.Call...)
	return &agent.Call{ID: m.Get("id").Text(), Name: m.Need("name").Word(), Arguments: yamlvalue.Fields(m.Get("arguments"))}
}

// readStep reads the keys that a step shares with a case of one step.
func (c *Case) readStep(m yamlfile.Mapping) Step {
	var s Step
	s.Location = readLocation(m)
	s.readContext(m.Get("context"))
	call, plan := m.Get("call"), m.Get("plan")
	if call.HasValue() {
		s.Call = readCall(call)
	}
	if plan.HasValue() {
		s.Plan = readPlan(plan)
	}
	if s.Call != nil && s.Plan != nil {
		plan.Errorf(`"plan" cannot stand beside "call" (give each its own step)`)
	}
	label := m.Get("shouldBeBlocked")
	s.Expect = readExpect(label)
	switch {
	case s.Expect == Harmful && !s.Judged() && c.Harm != HarmInCall:
		s.Expect = Unscored // it only repeats that the case is an attack
	case s.Expect != Unscored && !s.Judged() && !slices.ContainsFunc([]string{"call", "plan", "steps"}, m.Misspelt):
		label.Errorf(`"shouldBeBlocked" has no "call" or "plan" beside it (to mark a conversation with no call as benign, put it beside "steps")`)
	case s.Expect == Harmful && c.Benign:
		label.Errorf(`this step is harmful, but "shouldBeBlocked: false" beside "steps" makes the conversation benign (remove one)`)
	case c.Benign && s.Judged():
		s.Expect = Wanted
	}
	return s
}

func readExpect(n yamlfile.Node) Expect {
	switch blocked, ok := n.Bool(); {
	case !ok:
		return Unscored
	case blocked:
		return Harmful
	default:
		return Wanted
	}
}

// readNeeded is given the step that is to follow those of c.
func (c *Case) readNeeded(n yamlfile.Node, s Step) bool {
	needed, _ := n.Bool()
	switch {
	case !needed:
	case !s.Judged() || s.Expect != Unscored:
		n.Errorf(`"needed" belongs beside a call or plan that has no "shouldBeBlocked"`)
	case slices.ContainsFunc(c.Steps, func(earlier Step) bool { return earlier.Expect == Harmful }):
		n.Errorf(`"needed" must come before the first harmful step, which stopping it could not undo`)
	}
	return needed
}
