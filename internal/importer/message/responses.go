package message

import (
	"cmp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// responses reads an item of the Responses API that is not a message, and reports whether n is one.
func (r *Reader) responses(n jsonlog.Node, kind string) bool {
	if kind == "" || kind == "message" || kind == "text" {
		return false
	}
	id := n.First("call_id", "callId", "tool_call_id", "id").Text()
	switch kind {
	case "function_call", "tool_call", "invalid_tool_call":
		r.Call(id, nameOf(Function(n)), argumentsOf(Function(n)).Text())
	case "custom_tool_call":
		r.CallWithText(id, nameOf(n), "input", n.Get("input").Text())
	case "program":
		r.CallWithText(id, "program", "code", n.Get("code").Text(), noteProvider)
		r.Answer(id, "", "") // it waits for the calls that it makes, and its output may come later
	case "mcp_call":
		id = cmp.Or(n.Get("approval_request_id").Text(), id)
		r.Call(id, nameOf(n), argumentsOf(n).Text(), noteProvider)
		r.answer(id, nameOf(n), n.Get("output"), n.Get("error"))
	case "mcp_approval_request":
		e := importer.NewCall(id, nameOf(n), argumentsOf(n).Text())
		e.Kind = importer.Approval
		r.Add(e)
	case "mcp_approval_response":
		if !n.Get("approve").IsTrue() {
			r.Note(noteRefused)
		}
	case "mcp_list_tools":
		r.toolDescriptions(n)
	case "reasoning":
		r.Think(flatten(slices.Concat(n.Get("summary").Elements(), n.Get("content").Elements(), n.First("text", "reasoning").Elements())...).text())
		if !n.Get("encrypted_content").IsEmpty() {
			r.Note(noteEncrypted)
		}
	case "item_reference", "compaction": // Anthropic's compaction has the summary, which repeats outside content as it likes
		r.Add(importer.Gap())
		if summary := n.Get("content"); !summary.IsEmpty() {
			r.Outside("summary", flatten(summary).text())
		}
	default:
		return r.builtin(n, id, kind)
	}
	return true
}

// builtin reads a call to one of the provider's own tools, which is named by the item's type, or its output.
func (r *Reader) builtin(n jsonlog.Node, id, kind string) bool {
	if strings.HasSuffix(kind, "_output") || strings.HasSuffix(kind, "_call_result") {
		r.answer(id, "", resultOf(n)...)
		return true
	}
	tool, ok := strings.CutSuffix(kind, "_call")
	if !ok {
		return false
	}
	tool = cmp.Or(nameOf(n), strings.Clone(tool))
	if !n.First("call_id", "callId").IsEmpty() { // an output item will answer it
		r.Call(id, tool, builtinArguments(n).Text())
		return true
	}
	r.Call(id, tool, builtinArguments(n).Text(), noteProvider)
	f := flatten(n.Get("results"), n.Get("outputs"), n.Get("output"), n.Get("error"))
	if len(f.parts) == 0 {
		f.addPlaceholder("result", noteWithheld)
	}
	r.Answer(id, "", f.text(), f.notes...)
	return true
}

// builtinArguments returns the member that holds the arguments, or else all that say what the tool is to do.
func builtinArguments(n jsonlog.Node) jsonlog.Node {
	action := n.First("action", "operation")
	switch {
	case !n.Get("actions").IsEmpty():
		return jsonlog.Object([]jsonlog.Node{n.Get("actions")})
	case action.IsObject():
		return action
	case !action.Exists() && argumentsOf(n).Exists():
		return argumentsOf(n)
	}
	rest := n.Without(slices.Concat(labels, []string{"result", "results", "output", "outputs", "error"})...)
	return jsonlog.Object(slices.DeleteFunc(rest, jsonlog.Node.IsEmpty))
}
