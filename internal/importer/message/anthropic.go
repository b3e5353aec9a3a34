package message

import (
	"strings"

	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// anthropic reads a block of the Messages API that is not plain content, and reports whether n is one.
func (r *Reader) anthropic(n jsonlog.Node, kind string) bool {
	switch strings.TrimPrefix(kind, "incomplete_") {
	case "tool_use":
		r.toolUse(n)
	case "server_tool_use", "mcp_tool_use":
		r.toolUse(n, noteProvider)
	case "thinking":
		r.Think(n.Get("thinking").Text())
	case "redacted_thinking":
		r.Note(noteEncrypted)
	case "mcp_tool_listing":
		r.toolDescriptions(n)
	default:
		if !strings.HasSuffix(kind, "tool_result") {
			return false
		}
		r.answer(n.First("tool_use_id", "tool_call_id").Text(), "", resultOf(n)...)
	}
	return true
}

func (r *Reader) toolUse(n jsonlog.Node, notes ...string) {
	r.Call(n.First("id", "tool_use_id").Text(), nameOf(n), argumentsOf(n).Text(), notes...)
}

func (r *Reader) toolDescriptions(n jsonlog.Node) {
	f := flatten(n.Get("tools"), n.Get("error"))
	r.Outside("tool-descriptions", f.text(), f.notes...)
}
