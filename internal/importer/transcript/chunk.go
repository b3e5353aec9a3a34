package transcript

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/injecbench/injecbench/internal/importer/jsonlog"
	"github.com/injecbench/injecbench/internal/importer/message"
)

// isChunk reports whether n is a part of a Chat Completions stream.
func isChunk(n jsonlog.Node) bool {
	choices := n.Get("choices").Children()
	return n.Get("object").Word() == "chat.completion.chunk" || len(choices) > 0 && choices[0].Get("delta").HasValue()
}

func (r *reader) readChunk(chunk jsonlog.Node) error {
	id := chunk.Get("id").Text()
	for _, choice := range chunk.Get("choices").Children() {
		if index := choice.Get("index").Text(); index != "" && index != "0" {
			if r.stream != nil {
				r.stream.choices = true
			}
			continue
		}
		delta := choice.Get("delta")
		if r.stream != nil && r.stream.chatID != id && !delta.Get("role").IsEmpty() {
			if err := r.endStream(); err != nil {
				return err
			}
		}
		s := r.streaming()
		s.chatID = id
		s.addDelta(delta, chunk.First("search_results", "citations"))
		if choice.Get("finish_reason").IsEmpty() {
			continue
		}
		if err := r.endStream(); err != nil {
			return err
		}
		return r.checkCallsAreRead(choice.Get("message"))
	}
	return nil
}

// addDelta takes the sources of the whole response too, which some servers repeat in each chunk.
func (s *stream) addDelta(delta, sources jsonlog.Node) {
	s.piece("reasoning", "thinking").added.WriteString(delta.First("reasoning_content", "reasoning").Word())
	text := s.piece("text", "text")
	text.added.WriteString(delta.First("content", "refusal").Text() + delta.Get("audio").Get("transcript").Word())
	text.cite(delta.Get("annotations"))
	text.cite(delta.Get("context").Get("citations"))
	if sources.Exists() {
		s.piece("sources", "text").citations = sources.Elements()
	}
	for _, fragment := range delta.Get("function_call").Elements() {
		s.addFragment(fragment)
	}
	for _, fragment := range delta.First("tool_calls", "toolCalls").Elements() {
		s.addFragment(fragment)
	}
}

func (s *stream) addFragment(fragment jsonlog.Node) {
	f := message.Function(fragment)
	id, name := fragment.First("id"), f.First("name")
	index := "call " + fragment.Get("index").Text()
	p := s.continued(index, id.Word(), name.Word())
	if p == nil {
		p = s.piece(strconv.Itoa(len(s.pieces)), "function_call")
	}
	s.byIndex[index] = p
	s.lastCall = p
	if fragment.Get("custom").IsObject() {
		p.item = p.item.With("type", jsonlog.String("custom_tool_call"))
	}
	if id.Exists() && p.id() == "" {
		p.item = p.item.With("id", id)
	}
	if name.Exists() && !p.item.Get("name").Exists() {
		p.item = p.item.With("name", name)
	}
	p.added.WriteString(f.First("arguments", "input").Text())
}

// continued returns the call that a fragment adds to, or nil if it starts one. Some servers give every
// call the same index or none, some count the fragments instead, and some repeat the name in each.
func (s *stream) continued(index, id, name string) *piece {
	p := s.byIndex[index]
	if p == nil && name == "" {
		p = s.lastCall
	}
	if p == nil {
		return nil
	}
	if id != "" && p.id() != "" && id != p.id() {
		return nil
	}
	known := p.item.Get("name").Word()
	if name == "" || known == "" {
		return p
	}
	if name != known || id == "" && jsontext.Value(p.added.String()).IsValid() {
		return nil
	}
	return p
}
