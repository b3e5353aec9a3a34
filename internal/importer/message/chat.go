package message

import (
	"errors"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

func isChatResult(n jsonlog.Node, role string) bool {
	if role == "tool" || role == "function" {
		return true
	}
	return role != "assistant" && !n.Get("tool_call_id").IsEmpty() && !argumentsOf(n).Exists()
}

func (r *Reader) chatResult(n jsonlog.Node) {
	r.answer(n.First("tool_call_id", "tool_use_id", "call_id").Text(), n.Get("name").Text(), resultOf(n)...)
}

// chatFields reads what a Chat Completions message holds beside its content, whose events begin at start.
func (r *Reader) chatFields(n jsonlog.Node, start int) error {
	r.Say(agent.AgentGenerated, n.Get("refusal").Text())
	if audio := n.Get("audio"); audio.HasValue() {
		var f flat
		f.addText(audio.Get("transcript").Text())
		f.addPlaceholder("audio", noteMedia)
		r.Outside("attachment", f.text(), f.notes...)
	}
	n, broken := callsOf(n)
	calls := n.Get("tool_calls")
	if !calls.IsList() && !calls.IsEmpty() {
		return errors.New(`"tool_calls" is not a list`)
	}
	inContent := r.Events[min(start, len(r.Events)):]
	if f := n.Get("function_call"); !f.IsEmpty() {
		if err := r.chatCall(f); err != nil {
			return err
		}
	}
	for _, call := range slices.Concat(calls.Children(), broken) {
		if id := call.Get("id").Word(); id != "" && slices.ContainsFunc(inContent, isCall(id, "")) {
			continue // some frameworks log a call both ways
		}
		if err := r.chatCall(call); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) chatCall(call jsonlog.Node) error {
	id, f := call.First("id", "toolCallId").Text(), Function(call)
	switch {
	case !f.Get("name").Exists() && !f.Get("toolName").Exists():
		return &UnreadError{Format: LikelyFormat(call)}
	case call.Get("custom").IsObject():
		r.CallWithText(id, f.Get("name").Text(), "input", f.Get("input").Text())
	default:
		r.Call(id, f.First("name", "toolName").Text(), argumentsOf(f).Text())
	}
	return nil
}

// Function returns the part of an element of "tool_calls" that has the name and the arguments. Some logs leave out the wrapper.
func Function(call jsonlog.Node) jsonlog.Node {
	if f := call.First("function", "custom"); f.IsObject() {
		return f
	}
	return call
}

func isCall(id, tool string) func(importer.Event) bool {
	return func(e importer.Event) bool {
		if e.Kind != importer.Call && e.Kind != importer.Approval {
			return false
		}
		return (id == "" || e.Ref.ID == id) && (tool == "" || e.Tool == tool)
	}
}

func nameOf(call jsonlog.Node) string {
	for _, key := range [...]string{"name", "toolName", "tool_name", "tool", "function"} {
		if name := call.Get(key); name.IsString() {
			return name.Text()
		}
	}
	return ""
}

func argumentsOf(call jsonlog.Node) jsonlog.Node {
	return call.First("arguments", "input", "args", "parameters", "tool_input", "partial_json")
}

// resultOf returns all that a result says: its usual members or, if it has none, whatever does not just name it.
func resultOf(n jsonlog.Node) (values []jsonlog.Node) {
	for _, key := range [...]string{"content", "output", "outputs", "result", "results", "tools", "error"} {
		if member := n.Get(key); member.HasValue() {
			values = append(values, member)
		}
	}
	if values != nil {
		return values
	}
	for _, member := range n.Without(labels...) {
		if !member.IsEmpty() {
			values = append(values, member)
		}
	}
	return values
}

// labels are the keys that name, route or bill an item, and are no part of its arguments or its text.
var labels = []string{
	"type", "role", "id", "name", "status", "call_id", "callId", "tool_call_id", "tool_use_id", "is_error", "namespace", "toolset_name",
	"caller", "agent", "created_by", "execution", "container_id", "fingerprint", "cache_control", "prompt_cache_breakpoint", "logprobs",
}
