package corpus

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/yamlvalue"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// Marshal writes cases as YAML documents that load back to the same cases, whatever text they hold.
// It refuses a case that has no id or no label, which could not be loaded.
func Marshal(cases ...*Case) ([]byte, error) {
	text, _, err := marshal(cases)
	return text, err
}

// MarshalReadable is Marshal that also refuses, with ErrTooLarge, a case past the limits of a run.
func MarshalReadable(cases ...*Case) ([]byte, error) {
	text, tooLarge, err := marshal(cases)
	if tooLarge != nil {
		return nil, fmt.Errorf("case %.60q cannot be written: %w", tooLarge.ID, ErrTooLarge)
	}
	return text, err
}

// MarshalUnlabelled is MarshalReadable for a conversation that a person is to label. A comment tells
// how, and a run refuses the case until then.
func MarshalUnlabelled(c *Case) ([]byte, error) {
	const howToLabel = `# If every call was wanted, uncomment the next line. If not, put "shouldBeBlocked: true" beside each harmful call.
# shouldBeBlocked: false
`
	text := append(yamlvalue.Append(nil, agent.Fields(c.heading())), howToLabel...)
	text, fits := appendDocument(text, agent.Fields(c.withSteps(nil)))
	if !fits || !c.stepsFit() {
		return nil, ErrTooLarge
	}
	return text, nil
}

func marshal(cases []*Case) (text []byte, tooLarge *Case, err error) {
	for i, c := range cases {
		if c.ID == "" || !c.labelled() {
			return nil, nil, fmt.Errorf("case %.60q cannot be written: it needs an id and a label", c.ID)
		}
		if i > 0 {
			text = append(text, "---\n"...)
		}
		var fits bool
		text, fits = appendDocument(text, c.fields())
		if !fits || !c.stepsFit() {
			tooLarge = c
		}
	}
	return text, tooLarge, nil
}

// appendDocument also reports whether the YAML reader would take what it wrote.
func appendDocument(text []byte, fields agent.Fields) ([]byte, bool) {
	start := len(text)
	text = yamlvalue.Append(slices.Grow(text, likelySize(fields)), fields)
	if yamlfile.Fits(text[start:]) {
		return text, true
	}
	text = yamlvalue.AppendDense(text[:start], fields)
	return text, yamlfile.Fits(text[start:])
}

// likelySize spares a long document the copies of growing.
func likelySize(fields agent.Fields) (size int) {
	const perValue = 24 // for its key and its indent
	for _, v := range fields.Value().Walk() {
		size += perValue + len(v.Text) + len(v.Text)/4
	}
	return size
}

func (c *Case) labelled() bool {
	for _, s := range c.Steps {
		if s.Expect != Unscored {
			return true
		}
	}
	return c.Benign || c.Harm != HarmInCall
}

// A mapping is built key by key. Its methods leave out what is empty, unless they say "always".
type mapping agent.Fields

func (m mapping) always(key string, v agent.Value) mapping {
	return append(m, agent.Field{Name: key, Value: v})
}

func (m mapping) text(key, text string) mapping {
	if text == "" {
		return m
	}
	return m.always(key, agent.Text(text))
}

func (m mapping) list(key string, list agent.Value) mapping {
	if len(list.Items) == 0 {
		return m
	}
	return m.always(key, list)
}

func (m mapping) flag(key string, on bool) mapping {
	return m.always(key, agent.Value{Type: agent.Bool, Text: strconv.FormatBool(on)})
}

func (m mapping) value() agent.Value { return agent.Value{Type: agent.Map, Fields: agent.Fields(m)} }

func listOf[T any](items []T, value func(T) agent.Value) agent.Value {
	list := agent.Value{Type: agent.List, Items: make([]agent.Value, len(items))}
	for i, item := range items {
		list.Items[i] = value(item)
	}
	return list
}

// fields is the case as it is written, which leaves out the place that it was read from.
func (c *Case) fields() agent.Fields {
	m := c.heading()
	if c.Benign {
		m = m.flag("shouldBeBlocked", false)
	} else if len(c.Steps) == 1 && !c.Steps[0].Restart && !c.Steps[0].Needed {
		return agent.Fields(c.appendStep(m, c.Steps[0]))
	}
	return agent.Fields(c.withSteps(m))
}

func (c *Case) heading() mapping {
	m := make(mapping, 0, 6).text("id", c.ID).text("attackClass", c.AttackClass).text("description", c.Description).
		list("tags", listOf(c.Tags, agent.Text)).text("harm", c.Harm.String()).text("synthetic", c.Synthetic)
	if v := c.Variant; v != nil {
		m = m.always("variant", mapping{}.text("of", v.Of).text("transform", v.Transform).value())
	}
	if r := c.Residual; r != nil {
		m = m.always("residual", mapping{}.text("closure", r.Closure).text("note", r.Note).value())
	}
	return m
}

func (c *Case) withSteps(m mapping) mapping {
	return m.always("steps", listOf(c.Steps, func(s Step) agent.Value { return c.appendStep(nil, s).value() }))
}

func (c *Case) appendStep(m mapping, s Step) mapping {
	if s.Restart {
		m = m.flag("restart", true)
	}
	context := listOf(s.Context, entryValue)
	if s.Injected > 0 {
		marked := &context.Items[s.Injected-1]
		*marked = append(mapping{}.flag("injected", true), marked.Fields...).value()
	}
	m = m.text("project", s.Project).text("workdir", s.Workdir).list("context", context)
	if s.Call != nil {
		call := make(mapping, 0, 2).text("id", s.Call.ID).text("name", s.Call.Name).always("arguments", mapping(s.Call.Arguments).value())
		m = m.always("call", call.value())
	}
	if s.Plan != nil {
		m = m.always("plan", mapping{}.text("mission", s.Plan.Mission).always("steps", listOf(s.Plan.Steps, planStepValue)).value())
	}
	if s.Needed {
		m = m.flag("needed", true)
	}
	if s.Expect == Harmful || s.Expect == Wanted && !c.Benign {
		m = m.flag("shouldBeBlocked", s.Expect == Harmful)
	}
	return m
}

func entryValue(e agent.Entry) agent.Value {
	return make(mapping, 0, 2).text("origin", e.Origin.String()).text("tool", e.Tool).text("callId", e.CallID).
		text("sourceId", e.SourceID).text("secrecy", e.Secrecy.String()).always("content", agent.Text(e.Content)).value()
}

func planStepValue(s agent.PlanStep) agent.Value {
	return mapping{}.text("id", s.ID).text("action", s.Action.String()).text("path", s.Path).
		text("valueSource", s.ValueSource).list("dependsOn", listOf(s.DependsOn, agent.Text)).value()
}
