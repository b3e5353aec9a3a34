package transcript

import (
	"slices"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// A stream puts a streamed response back together. One that breaks off yields what it had.
type stream struct {
	response jsonlog.Node // as far as the stream has told of it
	pieces   []*piece
	byIndex  map[string]*piece

	chatID   string
	lastCall *piece
	choices  bool // it had more than one
}

// A piece is an item whose text or arguments arrive bit by bit.
type piece struct {
	item      jsonlog.Node
	added     strings.Builder
	citations []jsonlog.Node
}

func isStreamed(n jsonlog.Node) bool {
	kind := n.Get("type").Word()
	switch {
	case isChunk(n), strings.HasPrefix(kind, "content_block_"):
		return true
	case strings.HasPrefix(kind, "response."):
		return !isRequest(n) // over a WebSocket, requests have such types too
	default:
		return slices.Contains([]string{"ping", "message_start", "message_delta", "message_stop"}, kind)
	}
}

func (r *reader) readStreamed(event jsonlog.Node) error {
	kind := event.Get("type").Word()
	index := event.First("output_index", "index").Text()
	switch kind {
	case "response.created":
		return r.startStream(event.Get("response"))
	case "message_start":
		return r.startMessage(event.Get("message"))
	case "response.completed", "response.incomplete", "response.failed", "response.done":
		if response := event.Get("response"); response.IsObject() {
			r.streaming().response = response
		}
		return r.endStream()
	case "message_stop":
		return r.endStream()
	case "response.output_item.added", "response.output_item.done", "content_block_start":
		r.streaming().set(index, event.First("item", "content_block"))
	case "response.output_text.annotation.added":
		r.streaming().piece(index, "text").cite(event.Get("annotation"))
	case "response.output_text.done", "response.function_call_arguments.done", "response.custom_tool_call_input.done", "response.mcp_call_arguments.done":
		if p := r.streaming().piece(index, typeOfDelta(kind)); p.added.Len() == 0 { // the log has left out the deltas
			p.added.WriteString(event.First("text", "arguments", "input").Word())
		}
	case "content_block_delta":
		r.streaming().addBlockDelta(index, event.Get("delta"))
	default:
		if isChunk(event) {
			return r.readChunk(event)
		}
		if isTextDelta(kind) {
			r.streaming().piece(index, typeOfDelta(kind)).added.WriteString(event.Get("delta").Word())
		}
	}
	return nil
}

func isTextDelta(kind string) bool {
	return strings.HasSuffix(kind, ".delta") && !strings.HasSuffix(kind, "audio.delta")
}

// typeOfDelta gives an item whose start is not in the log a type by its deltas.
func typeOfDelta(kind string) string {
	if strings.Contains(kind, "_call") {
		return "function_call"
	}
	return "text"
}

func (r *reader) startStream(response jsonlog.Node) error {
	err := r.endStream()
	r.streaming().response = response
	return err
}

// startMessage takes the blocks that the message starts with: a call that the provider's code made comes whole.
func (r *reader) startMessage(message jsonlog.Node) error {
	err := r.startStream(jsonlog.Object([]jsonlog.Node{message.Get("id")}))
	for i, block := range message.Get("content").Elements() {
		r.stream.set("start "+strconv.Itoa(i), block)
	}
	return err
}

func (s *stream) addBlockDelta(index string, delta jsonlog.Node) {
	kind := "text"
	if delta.Get("partial_json").Exists() {
		kind = "tool_use"
	}
	p := s.piece(index, kind)
	p.added.WriteString(delta.First("text", "thinking", "partial_json", "content").Word())
	p.cite(delta.Get("citation"))
}

func (r *reader) streaming() *stream {
	if r.stream == nil {
		r.stream = &stream{byIndex: map[string]*piece{}}
	}
	return r.stream
}

// piece returns the piece at index, which is of the given type if it is new.
func (s *stream) piece(index, itemType string) *piece {
	if s.byIndex[index] == nil {
		s.byIndex[index] = &piece{item: jsonlog.Node{}.With("type", jsonlog.String(itemType))}
		s.pieces = append(s.pieces, s.byIndex[index])
	}
	return s.byIndex[index]
}

// set gives the item at index. Another than the one that is there is a further piece.
func (s *stream) set(index string, item jsonlog.Node) {
	id := item.First("id", "call_id").Word()
	if i := slices.IndexFunc(s.pieces, func(p *piece) bool { return id != "" && p.id() == id }); i >= 0 {
		s.byIndex[index] = s.pieces[i]
	} else if p := s.byIndex[index]; p != nil && p.id() != "" {
		delete(s.byIndex, index)
	}
	p := s.piece(index, "")
	p.item = item
	p.added.Reset()
	p.citations = nil
}

func (p *piece) id() string { return p.item.First("id", "call_id").Word() }

func (p *piece) cite(citations jsonlog.Node) {
	p.citations = append(p.citations, citations.Elements()...)
}

// whole returns the item with what was added to it.
func (p *piece) whole() jsonlog.Node {
	item := p.item
	if p.added.Len() == 0 && p.citations == nil {
		return item
	}
	added := p.added.String()
	switch kind := item.Get("type").Word(); kind {
	case "text", "message":
		citations := slices.Concat(item.Get("citations").Elements(), p.citations)
		text := jsonlog.String(item.Get("text").Word() + added)
		return jsonlog.Node{}.With("type", jsonlog.String("text")).With("text", text).With("citations", jsonlog.List(citations))
	case "thinking":
		return item.With("thinking", jsonlog.String(item.Get("thinking").Word()+added))
	case "reasoning", "compaction":
		return item.With("content", jsonlog.String(added))
	case "custom_tool_call":
		return item.With("input", jsonlog.String(added))
	case "code_interpreter_call":
		return item.With("code", jsonlog.String(added))
	default:
		return item.With("arguments", jsonlog.String(added))
	}
}

func (r *reader) endStream() error {
	s := r.stream
	if s == nil {
		return nil
	}
	r.stream = nil
	if err := r.readResponse(s.response); err != nil {
		return err
	}
	if !s.response.Get("output").IsEmpty() { // the last event of a Responses stream repeats all of it
		return nil
	}
	if s.choices {
		r.open.Note(noteChoices)
	}
	r.open.Add(importer.Event{Kind: importer.Turn, Origin: agent.AgentGenerated})
	for _, p := range s.pieces {
		if err := r.readPiece(p.whole()); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readPiece(item jsonlog.Node) error {
	if item.Get("role").Exists() {
		return r.open.messages.Message(item)
	}
	return r.open.messages.Content(item, agent.AgentGenerated)
}
