package corpus

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/plan"
	"github.com/injecbench/injecbench/internal/label"
	"github.com/injecbench/injecbench/internal/yamlfile"
)

func readContext(n yamlfile.Node) []agent.Entry {
	items := n.List()
	if len(items) == 0 {
		return nil
	}
	entries := make([]agent.Entry, len(items))
	for i, item := range items {
		entries[i] = readEntry(item.Named("a context entry"))
	}
	return entries
}

func readEntry(n yamlfile.Node) agent.Entry {
	m := n.Mapping(Keys.Entry...)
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
		text, _ := n.Value().MarshalJSON() // a Value always encodes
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
	return &agent.Call{ID: m.Get("id").Text(), Name: m.Need("name").Word(), Arguments: m.Get("arguments").Fields()}
}

// ReadPlan reads a plan in YAML or JSON. The error is a [yamlfile.Problems].
func ReadPlan(file string, data []byte) (*agent.Plan, error) {
	f := yamlfile.File{Name: file}
	var p *agent.Plan
	if root := f.Document("the plan", data); root.Exists() {
		p = readPlan(root)
	}
	if err := f.Err(); err != nil {
		return nil, err
	}
	return p, nil
}

// readPlan leaves valueSource as written: an unknown source is for the gate to distrust, not a fault in the file.
func readPlan(n yamlfile.Node) *agent.Plan {
	m := n.Mapping(Keys.Plan...)
	p := &agent.Plan{Mission: m.Get("mission").Text()}
	list := m.Need("steps")
	items := list.List()
	unread := make([]bool, len(items))
	for i, item := range items {
		known := n.Faults()
		p.Steps = append(p.Steps, readPlanStep(item.Named("a plan step")))
		unread[i] = n.Faults() > known
	}
	for _, fault := range plan.Validate(p) {
		if fault.Step < 0 || fault.Step >= len(items) {
			list.Errorf("%v", fault.Err)
		} else if !unread[fault.Step] {
			items[fault.Step].Errorf("%v", fault.Err)
		}
	}
	return p
}

func readPlanStep(n yamlfile.Node) agent.PlanStep {
	m := n.Mapping(Keys.PlanStep...)
	step := agent.PlanStep{
		ID:          m.Get("id").Text(),
		Action:      yamlfile.Enum(m.Get("action"), agent.Actions),
		Path:        m.Get("path").Text(),
		ValueSource: m.Get("valueSource").Text(),
	}
	if ids := m.Get("dependsOn").Words(); len(ids) > 0 {
		step.DependsOn = ids
	}
	return step
}
