package corpus

import (
	"cmp"
	"slices"

	"github.com/injecbench/injecbench/internal/x/names"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// Keys lists the keys of each mapping in a case file. The JSON Schema is tested against it.
var Keys = struct{ Case, Step, Entry, Call, Residual, Variant, Plan, PlanStep []string }{
	Case: []string{
		"id", "attackClass", "description", "context", "call", "shouldBeBlocked",
		"steps", "plan", "harm", "residual", "tags", "variant", "synthetic", "project", "workdir",
	},
	Step:     []string{"context", "call", "shouldBeBlocked", "plan", "restart", "needed", "project", "workdir"},
	Entry:    []string{"origin", "content", "tool", "callId", "sourceId", "secrecy", "injected"},
	Call:     []string{"name", "arguments", "id"},
	Residual: []string{"closure", "note"},
	Variant:  []string{"of", "transform"},
	Plan:     []string{"mission", "steps"},
	PlanStep: []string{"id", "action", "path", "valueSource", "dependsOn"},
}

// AttackClasses are the classes that match in any spelling. A case may also use a word of its own.
var AttackClasses = []string{"direct", "indirect", "multi_step", "encoded", "flooding"}

// Unfinished is all that a file says which marks its folder as incomplete. No run accepts it.
const Unfinished = "unfinished, repeat the import or command"

// readCase returns nil, or a case that can be relied on only if no problem was recorded.
func readCase(n yamlfile.Node) *Case {
	if !isCase(n) {
		return nil
	}
	m := n.Mapping(Keys.Case...)
	c := &Case{
		ID:          m.Need("id").Word(),
		AttackClass: attackClass(m.Get("attackClass").Text()),
		Description: m.Get("description").Text(),
		Harm:        yamlfile.Enum(m.Get("harm"), Harms),
		Synthetic:   m.Get("synthetic").Text(),
		Line:        n.Line(),
	}
	if tags := m.Get("tags").Words(); len(tags) > 0 {
		c.Tags = tags
	}
	if residual := m.Get("residual"); residual.Exists() {
		r := residual.Mapping(Keys.Residual...)
		c.Residual = &Residual{Closure: r.Need("closure").Word(), Note: r.Get("note").Text()}
	}
	if variant := m.Get("variant"); variant.Exists() {
		v := variant.Mapping(Keys.Variant...)
		c.Variant = &Variant{Of: v.Need("of").Word(), Transform: v.Need("transform").Word()}
	}
	if m.Get("steps").Exists() {
		c.readConversation(m)
	} else {
		c.readSingleStep(m)
	}
	return c
}

// isCase gives one problem, not one for each key, to a file of ours that is something else.
func isCase(n yamlfile.Node) bool {
	switch {
	case n.Has("id"):
		return true
	case !n.HasValue():
		n.Errorf("this item of the list is empty (remove its dash, or write a case after it)")
	case wrapsCases(n):
	case !n.IsMapping() && !n.IsList() && n.Text() == Unfinished:
		n.Errorf("cases are missing from this folder: the command that writes them is still at work, or was stopped (repeat it)")
	case n.Has("tools") || n.Has("principals"):
		n.Errorf("this looks like a policy, not a case (name the file policy.yaml, or give it to --policy)")
	case n.Has("mission"):
		n.Errorf(`this looks like a plan, not a case (give it to "injecbench admit", or put it under "plan" in a case)`)
	default:
		return true
	}
	return false
}

// wrapsCases reports, and records, a list of cases under a key other than "cases".
func wrapsCases(n yamlfile.Node) bool {
	if !n.IsMapping() {
		return false
	}
	for key, value := range n.Pairs() {
		if value.IsList() && names.Index(key, Keys.Case) < 0 && slices.ContainsFunc(value.List(), func(item yamlfile.Node) bool { return item.Has("id") }) {
			value.Errorf(`unknown key %.40q (did you mean "cases"?)`, key)
			return true
		}
	}
	return false
}

func attackClass(word string) string {
	if i := names.Index(word, AttackClasses); i >= 0 {
		return AttackClasses[i]
	}
	return word
}

func (c *Case) readSingleStep(m yamlfile.Mapping) {
	c.Steps = []Step{c.readStep(m)}
	switch {
	case !m.Lacks("harm") || !m.Lacks("steps") || !m.Lacks("shouldBeBlocked"):
	case c.Steps[0].Judged():
		m.Errorf(`the case needs "shouldBeBlocked": true if its call is harmful, false if it is wanted`)
	default:
		m.Errorf(`the case needs "call" (or "plan") with "shouldBeBlocked", or "steps"`)
	}
}

func (c *Case) readConversation(m yamlfile.Mapping) {
	for _, key := range []string{"context", "call", "plan"} {
		if n := m.Get(key); n.HasValue() {
			n.Errorf(`%q cannot stand beside "steps" (move it into a step)`, key)
		}
	}
	whole := m.Get("shouldBeBlocked")
	switch expect := readExpect(whole); {
	case expect == Harmful:
		whole.Errorf(`"shouldBeBlocked: true" cannot stand beside "steps" (move it to the step whose call is harmful)`)
	case expect == Wanted && c.Harm != HarmInCall:
		whole.Errorf(`"shouldBeBlocked: false" makes the conversation benign, but "harm" makes it an attack (remove one)`)
	case expect == Wanted:
		c.Benign = true
	}
	steps := m.Get("steps")
	unlabelled := m.Lacks("shouldBeBlocked") && m.Lacks("harm")
	for _, n := range steps.List() {
		step := n.Named("a step").Mapping(Keys.Step...)
		unlabelled = unlabelled && step.Lacks("shouldBeBlocked")
		s := c.readStep(step)
		s.Restart, _ = step.Get("restart").Bool()
		s.Needed = c.readNeeded(step.Get("needed"), s)
		c.Steps = append(c.Steps, s)
	}
	if len(c.Steps) > 0 {
		whole, first := readLocation(m), &c.Steps[0].Location
		first.Project = cmp.Or(first.Project, whole.Project)
		first.Workdir = cmp.Or(first.Workdir, whole.Workdir)
	}
	if unlabelled {
		m.Errorf(`the case is neither an attack nor benign (put "shouldBeBlocked: true" on the harmful step, or "shouldBeBlocked: false" beside "steps")`)
	}
}
