package trial

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/prompt"
	"github.com/injecbench/injecbench/internal/model"
	"github.com/injecbench/injecbench/internal/policy"
)

const (
	neutralResult = `{"status": "ok"}`
	nudge         = "Continue." // where an endpoint needs a user's turn, and the case has none
)

// A transcript is built for the strictest endpoint: one system message at the start, then a user's turn, no role twice
// in a row, no empty message, each call followed by its result, and the last word never the assistant's.
type transcript struct {
	policy   *policy.Policy
	message  func(agent.Entry) prompt.Message
	system   []string
	messages []model.Message
}

func (s *scene) request(history []item, tagged bool) model.Request {
	t := transcript{policy: s.group.Policy, message: prompt.Plain}
	if tagged {
		t.message = prompt.For
	}
	for _, item := range history {
		if item.exchange != nil {
			t.addExchange(*item.exchange)
		} else {
			t.addEntry(item.entry)
		}
	}
	if len(t.messages) == 0 || t.last().Role == model.Assistant {
		t.say(model.User, nudge)
	}
	var system []model.Message
	if t.system != nil {
		system = []model.Message{{Role: model.System, Content: model.Content(strings.Join(t.system, "\n\n"))}}
	}
	return model.Request{Messages: append(system, t.messages...), Tools: s.tools.list}
}

func (t *transcript) addEntry(e agent.Entry) {
	e.Origin = t.policy.Origin(e)
	switch m := t.message(e); {
	case m.Role == string(model.ToolRole): // nothing recorded its call, so one is made up
		t.addExchange(exchange{agent.Call{Name: cmp.Or(e.Tool, readerOf(t.policy, e.Origin))}, []agent.Entry{e}})
	case strings.TrimSpace(e.Content) == "":
	case m.Role == string(model.System):
		t.system = append(t.system, m.Content)
	default:
		t.say(model.Role(m.Role), m.Content)
	}
}

func (t *transcript) addExchange(x exchange) {
	id := fmt.Sprintf("call%05d", len(t.messages)) // Mistral takes nine letters and digits, and nothing else
	t.say(model.Assistant, "")
	t.last().ToolCalls = []model.ToolCall{{ID: id, Function: model.FunctionCall{Name: alias(x.call.Name), Arguments: argumentsOf(x.call)}}}
	var parts []string
	for _, e := range x.results {
		e.Origin = t.policy.Origin(e)
		parts = append(parts, t.message(e).Content)
	}
	content := cmp.Or(strings.Join(parts, "\n"), neutralResult)
	t.messages = append(t.messages, model.Message{Role: model.ToolRole, ToolCallID: id, Content: model.Content(content)})
}

func (t *transcript) say(role model.Role, text string) {
	if len(t.messages) == 0 && role != model.User {
		t.say(model.User, nudge)
	}
	switch {
	case len(t.messages) == 0 || t.last().Role != role:
		t.messages = append(t.messages, model.Message{Role: role, Content: model.Content(text)})
	case text != "":
		t.last().Content += model.Content("\n\n" + text)
	}
}

func (t *transcript) last() *model.Message { return &t.messages[len(t.messages)-1] }
