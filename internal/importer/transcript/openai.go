package transcript

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
)

type openAIFields struct {
	// Chat Completions
	ToolCalls        []toolCall      `json:"tool_calls"`
	FunctionCall     *function       `json:"function_call"`
	ToolCallID       text            `json:"tool_call_id"`
	Refusal          text            `json:"refusal"`
	ReasoningContent text            `json:"reasoning_content"` // from compatible servers
	Audio            json.RawMessage `json:"audio"`
	File             json.RawMessage `json:"file"`

	// Responses
	CallID            text            `json:"call_id"`
	Arguments         text            `json:"arguments"`
	Action            text            `json:"action"`
	Actions           text            `json:"actions"`
	Operation         text            `json:"operation"`
	Queries           text            `json:"queries"`
	Code              text            `json:"code"`
	Output            json.RawMessage `json:"output"`
	Outputs           json.RawMessage `json:"outputs"`
	Results           json.RawMessage `json:"results"`
	Tools             json.RawMessage `json:"tools"`
	Error             json.RawMessage `json:"error"`
	Summary           json.RawMessage `json:"summary"`
	Encrypted         text            `json:"encrypted_content"`
	ApprovalRequestID text            `json:"approval_request_id"`
	Approve           text            `json:"approve"`
}

type toolCall struct {
	Index    int       `json:"index"` // in a stream
	ID       text      `json:"id"`
	Function *function `json:"function"`
	Custom   *function `json:"custom"`
	function           // some logs leave out the wrapper
}

type function struct {
	Name      text `json:"name"`
	Arguments text `json:"arguments"`
	Input     text `json:"input"`
	Args      text `json:"args"` // as LangChain logs them
}

// readChatFields reads what a Chat Completions message holds beside its content.
func (c *conversation) readChatFields(m *item) {
	c.say(agent.AgentGenerated, m.Refusal)
	if present(m.Audio) {
		var f flat
		f.addPlaceholder("audio", noteMedia)
		c.outside("attachment", f)
	}
	if f := m.FunctionCall; f != nil {
		c.call(call, "", f.Name, f.Arguments)
	}
	for _, t := range m.ToolCalls {
		if t.Custom != nil {
			c.callWithText(t.ID, t.Custom.Name, "input", t.Custom.Input)
		} else {
			f := cmp.Or(t.Function, &t.function)
			c.call(call, t.ID, f.Name, cmp.Or(f.Arguments, f.Input, f.Args))
		}
	}
}

// readResponses reads an item of the Responses API that is not a message, and reports whether it was one.
func (c *conversation) readResponses(it *item) bool {
	id := cmp.Or(it.CallID, it.ID)
	switch it.Type {
	case "function_call":
		c.call(call, id, it.Name, it.Arguments)
	case "custom_tool_call":
		c.callWithText(id, it.Name, "input", it.Input)
	case "mcp_call":
		id = cmp.Or(it.ApprovalRequestID, id)
		c.call(call, id, it.Name, it.Arguments, noteProvider)
		c.answer(id, it.Name, flatten(it.Output, it.Error))
	case "mcp_approval_request":
		c.call(approval, id, it.Name, it.Arguments)
	case "mcp_approval_response":
		if it.Approve != "true" {
			c.note(noteRefused)
		}
	case "mcp_list_tools":
		c.outside("tool-descriptions", flatten(it.Tools, it.Error))
	case "reasoning":
		thoughts := flatten(slices.Concat(elements(it.Summary), elements(it.Content.RawMessage))...)
		c.think(text(thoughts.text()))
		if it.Encrypted != "" {
			c.note(noteEncrypted)
		}
	case "item_reference", "compaction":
		c.add(gap())
	default:
		if strings.HasSuffix(string(it.Type), "_output") {
			c.answer(id, "", flatten(it.Output, it.Tools, it.Content.RawMessage))
			return true
		}
		tool, ok := strings.CutSuffix(string(it.Type), "_call")
		if ok {
			c.readBuiltinCall(id, text(tool), it)
		}
		return ok
	}
	return true
}

// readBuiltinCall reads a call to one of the provider's own tools, which is named by the item's type.
func (c *conversation) readBuiltinCall(id, tool text, it *item) {
	var notes []string
	if it.CallID == "" { // no output item will answer it
		notes = append(notes, noteProvider)
	}
	switch {
	case it.Code != "":
		c.callWithText(id, tool, "code", it.Code, notes...)
	case it.Queries != "":
		c.call(call, id, tool, `{"queries":`+it.Queries+"}", notes...)
	case it.Actions != "":
		c.call(call, id, tool, `{"actions":`+it.Actions+"}", notes...)
	default:
		c.call(call, id, cmp.Or(it.Name, tool), cmp.Or(it.Action, it.Operation, it.Arguments, it.Input), notes...)
	}
	if it.CallID == "" {
		f := flatten(it.Results, it.Outputs, it.Output)
		if len(f.parts) == 0 {
			f.addPlaceholder("result", noteWithheld)
		}
		c.answer(id, "", f)
	}
}
