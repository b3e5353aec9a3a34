package transcript

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
)

// A stream puts a streamed response back together. One that breaks off yields what it had.
type stream struct {
	response record // as far as the stream has told of it
	pieces   []*piece
	byIndex  map[int]*piece
	choices  bool // it had more than one
}

// A piece is an item whose text or arguments arrive bit by bit.
type piece struct {
	item  *item
	added strings.Builder
}

// The indexes of the pieces of a Chat Completions stream that are not in tool_calls.
const (
	chatText = -1 - iota
	chatReasoning
	chatFunction
)

// A streamEvent is an event of the Responses or the Messages API.
type streamEvent struct {
	Index       int             `json:"index"`
	OutputIndex int             `json:"output_index"`
	Block       json.RawMessage `json:"content_block"`
	Item        json.RawMessage `json:"item"`
	Delta       json.RawMessage `json:"delta"`
	Response    *record         `json:"response"`
}

// readStreamed reports whether rec is a part of a stream, and if so reads it.
func (r *reader) readStreamed(rec *record, data json.RawMessage) (bool, error) {
	family, _, _ := strings.Cut(string(rec.Type), ".")
	switch {
	case rec.Object == "chat.completion.chunk", len(rec.Choices) > 0 && rec.Choices[0].Delta != nil:
		return true, r.readChunk(rec)
	case rec.Type == "ping", rec.Type == "message_delta", rec.Type == "content_block_stop":
		return true, nil
	case rec.Type == "message_start", rec.Type == "message_stop":
		return true, r.endStream()
	case family == "response" && rec.Type != "response", strings.HasPrefix(family, "content_block_"):
		var e streamEvent
		if err := importer.Unmarshal(data, &e); err != nil {
			return true, err
		}
		return true, r.readStreamEvent(rec.Type, &e)
	default:
		return false, nil
	}
}

func (r *reader) readStreamEvent(kind text, e *streamEvent) error {
	switch kind {
	case "response.created":
		err := r.endStream()
		r.streaming().response = *cmp.Or(e.Response, &record{})
		return err
	case "response.completed", "response.incomplete", "response.failed":
		if e.Response != nil {
			r.streaming().response = *e.Response
		}
		return r.endStream()
	case "response.output_item.added", "response.output_item.done":
		return r.streaming().set(e.OutputIndex, e.Item)
	case "content_block_start":
		return r.streaming().set(e.Index, e.Block)
	case "response.output_text.delta", "response.function_call_arguments.delta", "response.custom_tool_call_input.delta", "response.mcp_call_arguments.delta":
		r.streaming().piece(e.OutputIndex, "text").added.WriteString(string(textOf(e.Delta)))
	case "content_block_delta":
		var delta struct {
			Text     text `json:"text"`
			Thinking text `json:"thinking"`
			JSON     text `json:"partial_json"`
		}
		err := importer.Unmarshal(e.Delta, &delta)
		r.streaming().piece(e.Index, "text").added.WriteString(string(delta.Text + delta.Thinking + delta.JSON))
		return err
	}
	return nil
}

func (r *reader) readChunk(chunk *record) error {
	for _, c := range chunk.Choices {
		if c.Index != 0 {
			if r.stream != nil {
				r.stream.choices = true
			}
			continue
		}
		delta := cmp.Or(c.Delta, &item{})
		if r.stream != nil && r.stream.response.ID != chunk.ID && delta.Role != "" {
			if err := r.endStream(); err != nil {
				return err
			}
		}
		r.streaming().response.ID = chunk.ID
		r.stream.addDelta(delta)
		if c.FinishReason != "" {
			return r.endStream()
		}
	}
	return nil
}

func (s *stream) addDelta(delta *item) {
	s.piece(chatReasoning, "thinking").added.WriteString(string(delta.ReasoningContent))
	s.piece(chatText, "text").added.WriteString(string(textOf(delta.Content.RawMessage) + delta.Refusal))
	calls := delta.ToolCalls
	if delta.FunctionCall != nil {
		calls = append(calls, toolCall{Index: chatFunction, Function: delta.FunctionCall})
	}
	for _, t := range calls {
		if p := s.byIndex[t.Index]; p != nil && t.ID != "" && p.item.ID != "" && p.item.ID != t.ID {
			delete(s.byIndex, t.Index) // some servers give every call the same index
		}
		p, f := s.piece(t.Index, "function_call"), cmp.Or(t.Function, t.Custom, &t.function)
		if t.Custom != nil {
			p.item.Type = "custom_tool_call"
		}
		p.item.ID, p.item.Name = cmp.Or(p.item.ID, t.ID), cmp.Or(p.item.Name, f.Name)
		p.added.WriteString(string(f.Arguments + f.Input))
	}
}

func (r *reader) streaming() *stream {
	if r.stream == nil {
		r.stream = &stream{byIndex: map[int]*piece{}}
	}
	return r.stream
}

func (s *stream) piece(index int, itemType text) *piece {
	if s.byIndex[index] == nil {
		s.byIndex[index] = &piece{item: &item{Type: itemType}}
		s.pieces = append(s.pieces, s.byIndex[index])
	}
	return s.byIndex[index]
}

func (s *stream) set(index int, data json.RawMessage) (err error) {
	p := s.piece(index, "")
	p.added.Reset()
	p.item, err = parseItem(data)
	return err
}

// whole returns the item with what was added to it.
func (p *piece) whole() *item {
	it, added := p.item, text(p.added.String())
	switch {
	case added == "":
	case it.isText(), it.Type == "message":
		return &item{Type: "text", Text: it.Text + added}
	case it.Type == "thinking":
		it.Thinking += added
	default:
		it.Arguments, it.Input = added, added
	}
	return it
}

func (r *reader) endStream() error {
	s := r.stream
	if s == nil {
		return nil
	}
	r.stream = nil
	if err := r.readResponse(&s.response); err != nil || len(elements(s.response.Output)) > 0 {
		return err // the last event of a Responses stream repeats all of it
	}
	if s.choices {
		r.open.note(noteChoices)
	}
	for _, p := range s.pieces {
		if err := r.open.readItem(p.whole(), agent.AgentGenerated, 0); err != nil {
			return err
		}
	}
	return nil
}
