package starter

import (
	"github.com/injecbench/injecbench/internal/agent"
)

// Options loosen a draft, on the user's word.
type Options struct {
	TrustUser        bool // the user's words can authorise an action
	TrustAnnotations bool // a server's own hints can lower a tool's impact
}

// A Draft gathers tools. The zero value is ready.
type Draft struct {
	tools       map[string]*tool
	definitions map[[2]string]Definition // by name and description
	sample      sample
	latest      *Conversation
}

type tool struct {
	name, action string
	descriptions map[string]bool
	hints        []Annotations
	arguments    shape
}

func (d *Draft) tool(name string) *tool {
	if d.tools == nil {
		d.tools = map[string]*tool{}
	}
	if d.tools[name] == nil {
		d.tools[name] = &tool{name: name, descriptions: map[string]bool{}}
	}
	return d.tools[name]
}

// Len returns the number of tools.
func (d *Draft) Len() int { return len(d.tools) }

// Define adds a tool's definition. Several definitions of one name add up to the strictest of them.
func (d *Draft) Define(def Definition) {
	if d.definitions == nil {
		d.definitions = map[[2]string]Definition{}
	}
	d.definitions[[2]string{def.Name, def.Description}] = def
	d.Mention(def)
}

// Mention is Define for what may itself have been drafted from the conversations, so that [Draft.Only] leaves it out.
func (d *Draft) Mention(def Definition) {
	t := d.tool(def.Name)
	t.action = def.Action
	t.descriptions[def.Description] = true
	t.hints = append(t.hints, def.Annotations)
	t.arguments.declare(def.Schema, 0)
}

// Observe adds a call, whose arguments the policy will then accept.
func (d *Draft) Observe(call agent.Call) { d.observe(call, nil) }

// ObserveAll adds the calls of a conversation.
func (d *Draft) ObserveAll(steps []agent.Step) {
	from := FindSources(steps)
	for _, step := range steps {
		if step.Call != nil {
			d.ObserveFrom(*step.Call, from)
		}
	}
}

// ObserveFrom is Observe for a call of a conversation. The policy offers the fields that its targets
// came from as "vouches" lines, in comments.
func (d *Draft) ObserveFrom(call agent.Call, from *Conversation) {
	if d.latest != from {
		d.latest = from
		d.sample.add(from)
	}
	d.observe(call, from.sources)
}

func (d *Draft) observe(call agent.Call, from sources) {
	d.tool(call.Name).arguments.observe(agent.Value{Type: agent.Map, Fields: call.Arguments}, from, 0)
}
