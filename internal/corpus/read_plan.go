package corpus

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/plan"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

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
