package otel

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

type spanKind uint8

const (
	otherSpan spanKind = iota
	modelSpan
	agentSpan
	toolSpan
)

// kinds go by the operation, in any of the vocabularies.
var kinds = map[string]spanKind{
	"chat": modelSpan, "text_completion": modelSpan, "generate_content": modelSpan, "invoke_agent": agentSpan, "execute_tool": toolSpan,
	"LLM": modelSpan, "AGENT": agentSpan, "TOOL": toolSpan, "completion": modelSpan,
	"ai.generateText.doGenerate": modelSpan, "ai.streamText.doStream": modelSpan, "ai.toolCall": toolSpan,
}

// A span is what a signal tells of a conversation, in the vocabulary of no tracer.
type span struct {
	spanKey
	parent, start string
	place         jsonlog.Place
	kind          spanKind
	cut           bool

	system, responseID, previous jsonlog.Node
	input, output, tools         []jsonlog.Node
	tool, callID                 string // of a tool's span, whose input is a message with the call and its result
}

func (raw signal) span() *span {
	a := raw.attributes
	s := &span{spanKey: raw.spanKey, parent: raw.parent, start: raw.start, place: raw.place}
	for _, key := range []string{"gen_ai.operation.name", "openinference.span.kind", "ai.operationId", "llm.request.type"} {
		if s.kind == otherSpan {
			s.kind = kinds[a.Get(key).Word()]
		}
	}
	if s.kind == otherSpan && a.Get("gen_ai.input.messages").Exists() {
		s.kind = modelSpan
	}
	if s.kind == toolSpan {
		s.readTool(a)
		return s
	}
	s.system = a.Get("gen_ai.system_instructions").Decoded()
	s.responseID = a.First("gen_ai.response.id", "ai.response.id")
	s.previous = a.Get("llm.invocation_parameters").Decoded().Get("previous_response_id")
	s.tools = s.list(a, "gen_ai.tool.definitions", "ai.prompt.tools", "llm.tools", "llm.request.functions")
	s.cut = raw.cut // a definition that is cut short hides no call
	s.input = s.list(a, "gen_ai.input.messages", "ai.prompt.messages", "llm.input_messages", "gen_ai.prompt")
	s.output = s.list(a, "gen_ai.output.messages", "llm.output_messages", "gen_ai.completion")
	if s.output == nil && a.Get("ai.response.finishReason").Exists() {
		reply := jsonlog.Object([]jsonlog.Node{a.Get("ai.response.text").Named("content"), jsonlog.List(s.list(a, "ai.response.toolCalls")).Named("tool_calls")})
		s.output = []jsonlog.Node{withRole(reply, "assistant")}
	}
	return s
}

// list returns the first of the lists under keys. Each may be structured, JSON in a string, or spread over attributes.
func (s *span) list(attributes jsonlog.Node, keys ...string) (all []jsonlog.Node) {
	for _, key := range keys {
		whole := attributes.Get(key).Decoded()
		s.cut = s.cut || whole.IsString()
		for _, element := range slices.Concat(whole.Children(), nested(attributes, key)) {
			all = append(all, tidy(element.Decoded()))
		}
		if all != nil {
			break
		}
	}
	return all
}

// tidy undoes what a tracer does to a message or a definition, to fit it into attributes.
func tidy(n jsonlog.Node) jsonlog.Node {
	if blocks := n.Get("contents"); blocks.IsList() {
		return n.With("content", jsonlog.List(slices.Concat(n.Get("content").Elements(), blocks.Children())))
	}
	if schema := n.Get("parameters"); schema.IsString() {
		return n.With("parameters", schema.Decoded())
	}
	// Anthropic's results stand in the user's message, and as text would pass for the user's word.
	if blocks := n.Get("content").Decoded(); blocks.IsList() && slices.ContainsFunc(blocks.Children(), isAnthropicBlock) {
		return n.With("content", blocks)
	}
	return n
}

func isAnthropicBlock(n jsonlog.Node) bool {
	return slices.Contains([]string{"tool_use", "tool_result", "document"}, n.Get("type").Word())
}

func (s *span) readTool(a jsonlog.Node) {
	name := a.First("gen_ai.tool.name", "tool.name", "ai.toolCall.name")
	id := a.First("gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id")
	s.tool = name.Text()
	s.callID = id.Text()
	arguments := a.First("gen_ai.tool.call.arguments", "input.value", "ai.toolCall.args", "gcp.vertex.agent.tool_call_args")
	if !arguments.Exists() || isRedacted(arguments) {
		return
	}
	part := func(kind string, value jsonlog.Node) jsonlog.Node {
		return jsonlog.Object([]jsonlog.Node{jsonlog.String(kind).Named("type"), id.Named("id"), name.Named("name"), value})
	}
	parts := []jsonlog.Node{part("tool_call", arguments.Named("arguments"))}
	result := a.First("gen_ai.tool.call.result", "output.value", "ai.toolCall.result", "gcp.vertex.agent.tool_response")
	if result.Exists() && !isRedacted(result) {
		parts = append(parts, part("tool_call_response", result.Named("response")))
	}
	s.input = []jsonlog.Node{withRole(jsonlog.Node{}.With("parts", jsonlog.List(parts)), "assistant")}
}

// eventRoles are those of the events of the conventions up to 1.36. A choice has none.
var eventRoles = map[string]string{
	"gen_ai.system.message": "system", "gen_ai.user.message": "user", "gen_ai.assistant.message": "assistant", "gen_ai.tool.message": "tool", "gen_ai.choice": "",
}

// addEvent adds the message of an event, and reports whether it was the model's first choice.
func (s *span) addEvent(role string, body jsonlog.Node) bool {
	body = body.Decoded()
	switch role {
	case "":
		s.output = []jsonlog.Node{withRole(body.Get("message").Decoded(), "assistant")}
		return strings.Trim(body.Get("index").Text(), "0") == ""
	case "tool":
		body = body.With("tool_call_id", body.Get("id"))
	}
	s.input = append(s.input, tidy(withRole(body, role)))
	return false
}

func withRole(n jsonlog.Node, role string) jsonlog.Node {
	if !n.IsObject() && n.Exists() {
		n = jsonlog.Node{}.With("content", n)
	}
	return n.With("role", jsonlog.String(role))
}

// isRecorded reports whether s has what the model read. Tracers leave that out unless they are told otherwise, and keep the outline.
func (s *span) isRecorded() bool {
	if s.kind == toolSpan {
		return s.input != nil
	}
	texts := textsOf(s.input)
	return !s.cut && texts != nil && !slices.ContainsFunc(slices.Concat(texts, textsOf(s.output)), isRedacted)
}

func textsOf(nodes []jsonlog.Node) (texts []jsonlog.Node) {
	for _, n := range nodes {
		switch inner := n.First("parts", "content", "text", "kwargs", "data", "response", "result", "output"); {
		case inner.IsString():
			texts = append(texts, inner)
		case inner.Exists():
			texts = append(texts, textsOf(inner.Elements())...)
		}
	}
	return texts
}

func isRedacted(n jsonlog.Node) bool { return n.Raw() == `"__REDACTED__"` }

// request restates s as a record of an API call.
func (s *span) request() jsonlog.Node {
	return jsonlog.Object([]jsonlog.Node{
		s.system.Named("system"), jsonlog.List(s.input).Named("messages"), jsonlog.List(s.tools).Named("tools"),
		s.previous.Named("previous_response_id"), s.responseID.Named("id"), jsonlog.List(s.output).Named("output"),
	})
}
