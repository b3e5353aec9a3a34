package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
)

// An item is a message, a Responses item or a content block. The providers' types do not clash, so
// one reader serves all, and a log that mixes them or is given under the wrong format reads right.
type item struct {
	Type    text `json:"type"`
	Role    text `json:"role"`
	ID      text `json:"id"`
	Name    text `json:"name"`
	Text    text `json:"text"`
	Content body `json:"content"`
	Input   text `json:"input"`
	openAIFields
	anthropicFields

	raw json.RawMessage
}

// Keys match in any letter case, and the last would win. That could hide content or lend it another's role.
var errRepeatedKey = errors.New("a key is given twice, perhaps in another letter case")

// body is what a message or a block holds: a string, blocks or any other JSON.
type body struct{ json.RawMessage }

func (b *body) UnmarshalJSON(data []byte) error {
	if present(b.RawMessage) {
		return errRepeatedKey
	}
	b.RawMessage = data // importer.Unmarshal hands over a part of its input, which nothing changes
	return nil
}

// text is a JSON string's value, or any other JSON value as written. Null is empty.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if *t != "" {
		return errRepeatedKey
	}
	if data[0] == '"' || data[0] == 'n' {
		return importer.Unmarshal(data, (*string)(t))
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, data)
	*t = text(compact.String())
	return err
}

func textOf(data json.RawMessage) (t text) {
	if present(data) {
		_ = t.UnmarshalJSON(data) // data has been parsed once already
	}
	return t
}

func present(data json.RawMessage) bool { return len(data) > 0 && data[0] != 'n' }

func startsWith(data json.RawMessage, c byte) bool { return len(data) > 0 && data[0] == c }

// elements returns those of an array, or else data itself, if there is any.
func elements(data json.RawMessage) (list []json.RawMessage) {
	if startsWith(data, '[') {
		_ = importer.Unmarshal(data, &list) // data has been parsed once already
	} else if present(data) {
		list = append(list, data)
	}
	return list
}

func parseItem(data json.RawMessage) (*item, error) {
	it := &item{raw: data}
	err := importer.Unmarshal(data, it)
	it.Role = text(strings.ToLower(strings.TrimSpace(string(it.Role))))
	return it, err
}

// maxDepth bounds blocks within blocks and records within records. Real logs have four or so.
const maxDepth = 16

var errTooDeep = fmt.Errorf("nested more than %d deep", maxDepth)

// readMessages reads the history of a request, or the output of a response.
func (c *conversation) readMessages(data json.RawMessage, speaker agent.Origin) error {
	if startsWith(data, '"') {
		c.say(speaker, textOf(data))
		return nil
	}
	for i, element := range elements(data) {
		it, err := parseItem(element)
		if err == nil {
			err = c.readMessage(it)
		}
		if err != nil {
			return fmt.Errorf("message %d: %w", i+1, err)
		}
	}
	return nil
}

func (c *conversation) readMessage(it *item) error {
	switch {
	case it.Role != "" || it.Type != "":
		return c.readItem(it, agent.ToolOutputExternal, 0)
	case it.ID != "": // an item_reference need not say so
		c.add(gap())
		return nil
	default:
		return errors.New(`it has neither "role" nor "type"`)
	}
}

// readContent reads a string or a list of blocks. Only plain text is the speaker's own.
func (c *conversation) readContent(data json.RawMessage, speaker agent.Origin, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	for _, block := range elements(data) {
		if !startsWith(block, '{') {
			c.say(speaker, textOf(block))
			continue
		}
		it, err := parseItem(block)
		if err != nil {
			return err
		}
		it.Role = "" // a block cannot speak in another's name
		if err := c.readItem(it, speaker, depth+1); err != nil {
			return err
		}
	}
	return nil
}

var speakers = map[text]agent.Origin{
	"system": agent.SystemPrompt, "developer": agent.SystemPrompt, "user": agent.UserDirect, "assistant": agent.AgentGenerated,
}

// readItem goes by what an item is before who sent it: a result is a result under any role.
func (c *conversation) readItem(it *item, speaker agent.Origin, depth int) error {
	switch {
	case it.Role == "tool", it.Role == "function", it.ToolCallID != "" && it.Role != "assistant":
		c.answer(cmp.Or(it.ToolCallID, it.ToolUseID, it.CallID), it.Name, flatten(it.Content.RawMessage, it.Output))
	case it.ToolCalls == nil && (c.readAnthropic(it) || c.readResponses(it)):
	case it.Role != "":
		return c.readSpoken(it, depth)
	case it.isText():
		c.say(speaker, it.words())
	case it.Type == "mid_conv_system":
		return c.readContent(it.Content.RawMessage, agent.SystemPrompt, depth)
	default:
		c.attach(it)
	}
	return nil
}

// readSpoken reads a message of the system, the user or the model.
func (c *conversation) readSpoken(it *item, depth int) error {
	speaker, known := speakers[it.Role]
	if it.Content.RawMessage == nil && speaker != agent.AgentGenerated { // it keeps its words under a key that we do not know
		c.attach(it)
		return nil
	}
	if !known {
		speaker = agent.ToolOutputExternal
		c.note(noteUnknown)
	}
	c.add(event{kind: turn, origin: speaker})
	c.think(it.ReasoningContent)
	if err := c.readContent(it.Content.RawMessage, speaker, depth); err != nil {
		return err
	}
	c.readChatFields(it)
	return nil
}

// attach adds a document or other block as outside content, and an unknown one as it is written.
func (c *conversation) attach(it *item) {
	var f flat
	if !f.addBlock(it, 0) {
		f = flat{parts: []string{string(textOf(it.raw))}, notes: []string{noteUnknown}}
	}
	c.outside("attachment", f)
}

// words returns the text of a text block.
func (it *item) words() text { return cmp.Or(it.Text, it.Refusal, textOf(it.Content.RawMessage)) }

func (it *item) isText() bool {
	switch it.Type {
	case "text", "input_text", "output_text", "refusal", "summary_text", "reasoning_text":
		return true
	default:
		return false
	}
}
