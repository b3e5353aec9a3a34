package message

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// part reads a part of a message of the Vercel AI SDK or of OpenTelemetry's GenAI conventions, and reports whether n is one.
func (r *Reader) part(n jsonlog.Node, kind string) bool {
	id := n.First("toolCallId", "id").Text()
	switch kind {
	case "tool-call":
		r.sdkCall(n, nameOf(n))
	case "tool-result", "tool-error":
		r.answer(id, nameOf(n), sdkOutput(n))
	case "tool_call_response", "server_tool_call_response":
		r.answer(id, nameOf(n), n.Get("response"), n.Get("result"), n.Get("server_tool_call_response"))
	case "tool-approval-request":
	case "tool-approval-response":
		if !n.Get("approved").IsTrue() {
			r.Note(noteRefused)
		}
	default:
		return false
	}
	return true
}

func (r *Reader) sdkCall(n jsonlog.Node, tool string) {
	var notes []string
	if n.Get("providerExecuted").IsTrue() {
		notes = append(notes, noteProvider)
	}
	r.Call(n.Get("toolCallId").Text(), tool, n.First("input", "args", "rawInput").Text(), notes...)
}

// sdkOutput returns a result less the wrapper that tells its type. A tool's own data has no "value" alone beside that.
func sdkOutput(n jsonlog.Node) jsonlog.Node {
	output := n.First("output", "result", "error", "errorText")
	typed := slices.Contains([]string{"text", "json", "error-text", "error-json", "content"}, typeOf(output))
	if typed && len(output.Without("type", "value", "providerOptions")) == 0 {
		return output.Get("value")
	}
	return output
}

// holdsResults reports whether a message in a tool's name has parts that each name their call.
func holdsResults(n jsonlog.Node) bool {
	namesCall := func(part jsonlog.Node) bool { return part.First("toolCallId", "approvalId").Exists() }
	return hasParts(n) || !n.Get("tool_call_id").Exists() && slices.ContainsFunc(n.Get("content").Children(), namesCall)
}

func hasParts(n jsonlog.Node) bool {
	parts := n.Get("parts").Children()
	return len(parts) > 0 && typeOf(parts[0]) != ""
}

// parts reads the "parts" of a message. The AI SDK's messages for display hold a whole run, step by
// step, and each call with its result. The calls of a step were made before any of its results.
func (r *Reader) parts(parts []jsonlog.Node, speaker agent.Origin, depth int) error {
	var ran []jsonlog.Node
	endStep := func() {
		for _, call := range ran {
			r.answer(call.Get("toolCallId").Text(), "", sdkOutput(call))
		}
		ran = nil
	}
	defer endStep()
	marksSteps := slices.ContainsFunc(parts, func(part jsonlog.Node) bool { return typeOf(part) == "step-start" })
	for _, part := range parts {
		kind := typeOf(part)
		if kind == "tool-invocation" && part.Get("toolInvocation").IsObject() {
			part = part.Get("toolInvocation")
		}
		switch state := part.Get("state").Word(); {
		case kind == "step-start":
			endStep()
			r.Add(importer.Event{Kind: importer.Turn, Origin: speaker})
		case state != "" && part.Get("toolCallId").Exists():
			tool := nameOf(part)
			if tool == "" {
				tool = strings.Clone(strings.TrimPrefix(kind, "tool-"))
			}
			r.sdkCall(part, tool)
			if state == "result" || strings.HasPrefix(state, "output-") {
				ran = append(ran, part)
			}
			if !marksSteps { // the next call may have followed this result
				endStep()
			}
		default:
			if err := r.content(part, speaker, depth); err != nil {
				return err
			}
		}
	}
	return nil
}

// IsStep reports whether n is one of the steps that the AI SDK returns from a run.
func IsStep(n jsonlog.Node) bool {
	if !n.Get("finishReason").Exists() || n.Get("steps").Exists() {
		return false
	}
	return n.Get("content").IsList() || n.Get("toolCalls").IsList()
}

func (r *Reader) step(n jsonlog.Node) error {
	r.Add(importer.Event{Kind: importer.Turn, Origin: agent.AgentGenerated})
	parts := n.Get("content").Children()
	if !n.Get("content").IsList() {
		parts = slices.Concat(n.Get("sources").Children(), n.Get("text").Elements(), n.Get("toolCalls").Children(), n.Get("toolResults").Children())
	}
	return r.Content(jsonlog.List(parts), agent.AgentGenerated)
}
