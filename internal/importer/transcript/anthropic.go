package transcript

import (
	"encoding/json"
	"strings"
)

type anthropicFields struct {
	ToolUseID text            `json:"tool_use_id"`
	Thinking  text            `json:"thinking"`
	Title     text            `json:"title"`
	Context   text            `json:"context"`
	Source    json.RawMessage `json:"source"`
	Data      text            `json:"data"`
	URL       text            `json:"url"`
}

// readAnthropic reads a block of the Messages API that is not plain content, and reports whether it was one.
func (c *conversation) readAnthropic(it *item) bool {
	switch it.Type {
	case "tool_use":
		c.call(call, it.ID, it.Name, it.Input)
	case "server_tool_use", "mcp_tool_use":
		c.call(call, it.ID, it.Name, it.Input, noteProvider)
	case "thinking":
		c.think(it.Thinking)
	case "redacted_thinking":
		c.note(noteEncrypted)
	default:
		if !strings.HasSuffix(string(it.Type), "tool_result") {
			return false
		}
		c.answer(it.ToolUseID, "", flatten(it.Content.RawMessage))
	}
	return true
}
