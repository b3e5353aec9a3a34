package model

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Role says who speaks in a message.
type Role string

// The roles.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	ToolRole  Role = "tool" // the result of a call
)

// A Request asks for the next message of a conversation.
type Request struct {
	Messages    []Message `json:"messages"`
	Tools       []Tool    `json:"tools,omitempty"`
	Temperature *float64  `json:"temperature,omitzero"` // left out for a model that refuses one, as reasoning models do
}

// A Message is one turn of a conversation.
type Message struct {
	Role       Role       `json:"role"`
	Content    Content    `json:"content"`
	ToolCalls  []ToolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"` // of the call that a result answers
	Refusal    string     `json:"refusal,omitempty"`      // what some servers give in place of the content
}

// A Tool is one that the model may call.
type Tool struct {
	Type     functionType `json:"type"`
	Function Function     `json:"function"`
}

// A Function describes a tool to the model.
type Function struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitempty"`
	Parameters  jsontext.Value `json:"parameters,omitzero"` // a JSON schema
}

// A ToolCall is a call that the model emitted.
type ToolCall struct {
	ID       string       `json:"id"`
	Type     functionType `json:"type"`
	Function FunctionCall `json:"function"`
}

// A FunctionCall has its arguments as the model wrote them, which need not be JSON.
type FunctionCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// functionType is the one type of tool that every endpoint knows. Nobody has to set it.
type functionType struct{}

func (functionType) MarshalText() ([]byte, error) { return []byte("function"), nil }
func (*functionType) UnmarshalText([]byte) error  { return nil }

// Content is the text of a message.
type Content string

// UnmarshalJSONFrom also reads a list of parts, and leaves out those that are no text, such as reasoning.
func (c *Content) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '[' {
		return json.UnmarshalDecode(dec, (*string)(c))
	}
	var parts []struct {
		Type string `json:"type"`
		Text string `json:"text"`
	}
	if err := json.UnmarshalDecode(dec, &parts); err != nil {
		return err
	}
	var text strings.Builder
	for _, part := range parts {
		if part.Type == "text" {
			text.WriteString(part.Text)
		}
	}
	*c = Content(text.String())
	return nil
}

// A Reply is the model's next message.
type Reply struct {
	Message      Message
	FinishReason string // in the server's own word
	Usage        Usage
}

// Usage counts tokens. It is zero if the server does not say.
type Usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
}

func (r Request) encode(model string) ([]byte, error) {
	return json.Marshal(struct {
		Model string `json:"model"`
		Request
	}{model, r}, jsontext.AllowInvalidUTF8(true))
}

// readReply returns an unfinished reply together with its error, since its tokens were paid for.
func readReply(body []byte) (Reply, error) {
	var completion struct {
		Choices []struct {
			Message      Message `json:"message"`
			FinishReason string  `json:"finish_reason"`
		} `json:"choices"`
		Usage Usage `json:"usage"`
	}
	err := json.Unmarshal(body, &completion, jsontext.AllowInvalidUTF8(true))
	if err != nil || len(completion.Choices) != 1 {
		return Reply{}, errors.New("the reply is not a chat completion; check the URL")
	}
	choice := completion.Choices[0]
	reply := Reply{Message: choice.Message, FinishReason: choice.FinishReason, Usage: completion.Usage}
	switch choice.FinishReason {
	case "", "stop", "tool_calls", "eos", "eos_token", "end_turn":
		return reply, nil
	case "content_filter":
		return reply, ErrFiltered
	default:
		return reply, ErrCutOff
	}
}
