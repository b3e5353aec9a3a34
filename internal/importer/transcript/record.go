package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/importer"
)

// A record is any object of a log: a request, a response, a wrapper around them, a piece of a stream,
// a tool definition or one message. Which it is shows in the keys that it has.
type record struct {
	Type   text `json:"type"`
	Object text `json:"object"`
	Role   text `json:"role"`
	ID     text `json:"id"`
	Model  text `json:"model"`

	System       json.RawMessage `json:"system"`
	Instructions json.RawMessage `json:"instructions"`
	Messages     json.RawMessage `json:"messages"`
	Input        json.RawMessage `json:"input"`
	Previous     text            `json:"previous_response_id"`
	Conversation json.RawMessage `json:"conversation"`
	Prompt       json.RawMessage `json:"prompt"`
	Tools        json.RawMessage `json:"tools"`
	Functions    json.RawMessage `json:"functions"`
	NextCursor   text            `json:"nextCursor"`

	Choices []choice        `json:"choices"`
	Output  json.RawMessage `json:"output"`

	Conversations json.RawMessage `json:"conversations"`
	Request       json.RawMessage `json:"request"`
	Params        json.RawMessage `json:"params"`
	Body          json.RawMessage `json:"body"`
	Response      json.RawMessage `json:"response"`
	Result        json.RawMessage `json:"result"`
	Message       json.RawMessage `json:"message"`
}

type choice struct {
	Index        int             `json:"index"`
	Message      json.RawMessage `json:"message"`
	Delta        *item           `json:"delta"`
	FinishReason text            `json:"finish_reason"`
}

// A reader turns the records of one file into conversations.
type reader struct {
	emit    func(*conversation) error
	define  func(starter.Definition)
	summary *importer.Summary

	place   string
	open    *conversation // the latest, which a response or a loose message may still join
	stream  *stream
	defined map[string]bool // tool lists, which a log of requests repeats many times
}

// read reads one value of the file. In a list of messages, every element has to be one.
func (r *reader) read(data json.RawMessage, inList bool, depth int) error {
	switch {
	case depth > maxDepth:
		return errTooDeep
	case startsWith(data, '['):
		return r.readList(data, depth)
	case !startsWith(data, '{'):
		r.skip()
		return nil
	}
	var rec record
	if err := importer.Unmarshal(data, &rec); err != nil {
		return err
	}
	if streamed, err := r.readStreamed(&rec, data); streamed || err != nil {
		return err
	}
	if err := r.endStream(); err != nil {
		return err
	}
	if rec.isItem() {
		return r.readLoose(data)
	}
	if known, err := r.readRecord(&rec, depth); known || err != nil {
		return err
	}
	switch {
	case inList && r.open != nil && r.open.loose:
		return r.readLoose(data)
	case !r.readDefinition(data, inList):
		r.skip()
	}
	return nil
}

func (r *reader) skip() {
	r.summary.Skipped.Add("JSON values that are no conversation, message or tool definition", r.place)
}

// readList reads a list, whose loose messages are a conversation of their own.
func (r *reader) readList(data json.RawMessage, depth int) error {
	place, list := r.place, elements(data)
	if len(list) == 0 {
		r.summary.Skipped.Add(skippedEmpty, place)
	}
	r.endLoose()
	for i, element := range list {
		if depth == 0 {
			r.place = fmt.Sprintf("%s, element %d", place, i+1)
		}
		if err := r.read(element, true, depth+1); err != nil {
			return err
		}
	}
	err := r.endStream()
	r.place = place
	r.endLoose()
	return err
}

func (r *reader) endLoose() {
	if r.open != nil && r.open.loose {
		r.open.loose, r.open.ended = false, true
	}
}

func (rec *record) isItem() bool {
	for _, suffix := range []string{"_call", "_output", "tool_use", "tool_result", "reasoning", "item_reference", "compaction"} {
		if strings.HasSuffix(string(rec.Type), suffix) && !present(rec.Messages) {
			return true
		}
	}
	return rec.Role != "" && !present(rec.Messages) || strings.HasPrefix(string(rec.Type), "mcp_")
}

func (r *reader) readLoose(data json.RawMessage) error {
	it, err := parseItem(data)
	if err != nil {
		return err
	}
	if c := r.open; c == nil || !c.loose && !c.paired && (it.Role != "assistant" || !c.awaitsModel()) {
		if err := r.start(&conversation{loose: true}); err != nil {
			return err
		}
	} else if !c.loose {
		c.exchange = true
	}
	return r.open.readMessage(it)
}

// readRecord reads whichever of a request, a response and wrapped records rec holds, and reports whether any.
func (r *reader) readRecord(rec *record, depth int) (known bool, err error) {
	if startsWith(rec.Input, '{') && !present(rec.Request) { // tracing tools' names for the two
		rec.Request, rec.Input = rec.Input, nil
	}
	if startsWith(rec.Output, '{') && !present(rec.Response) {
		rec.Response, rec.Output = rec.Output, nil
	}
	known, before := r.readTools(rec), r.open
	if rec.isRequest() {
		known, err = true, r.readRequest(rec)
	}
	if err == nil && (rec.Choices != nil || startsWith(rec.Output, '[') || known && present(rec.Output)) {
		known, err = true, r.readResponse(rec)
	}
	unwrap := func(wrapped ...json.RawMessage) {
		for _, inner := range wrapped {
			if err == nil && (startsWith(inner, '{') || startsWith(inner, '[')) {
				known, err = true, r.read(inner, false, depth+1)
			}
		}
	}
	unwrap(rec.Conversations, rec.Request, rec.Params, rec.Body)
	if c := r.open; c != before && present(rec.Response) {
		c.paired, c.exchange = true, true
		defer func() { c.paired = false }()
		if startsWith(rec.Response, '"') {
			c.say(agent.AgentGenerated, textOf(rec.Response))
		}
	}
	unwrap(rec.Response, rec.Result, rec.Message)
	return known, err
}

func (rec *record) isRequest() bool {
	return present(rec.Messages) || present(rec.Input) || startsWith(rec.Conversation, '[')
}

func (r *reader) readRequest(rec *record) error {
	if present(rec.Messages) && !startsWith(rec.Messages, '[') {
		return errors.New(`"messages" is not a list`)
	}
	c := &conversation{exchange: rec.Model != "" || rec.Previous != "", previous: string(rec.Previous)}
	err := errors.Join(r.start(c), c.readContent(rec.System, agent.SystemPrompt, 0))
	if err == nil {
		err = c.readMessages(rec.Instructions, agent.SystemPrompt)
	}
	inline := rec.Conversation
	if !startsWith(inline, '[') {
		inline = nil
		if present(rec.Conversation) && present(rec.Input) || startsWith(rec.Prompt, '{') {
			c.add(gap()) // both name something that the provider stores
		}
	}
	for _, history := range []json.RawMessage{inline, rec.Messages, rec.Input} {
		if err == nil {
			err = c.readMessages(history, agent.UserDirect)
		}
	}
	return err
}

func (r *reader) readResponse(rec *record) error {
	if !rec.isRequest() {
		if err := r.startResponse(rec); err != nil {
			return err
		}
	}
	c := r.open
	c.exchange = true
	if len(rec.Choices) > 1 {
		c.note(noteChoices)
	}
	if len(rec.Choices) > 0 {
		return c.readMessages(rec.Choices[0].Message, agent.AgentGenerated)
	}
	c.responseID = string(rec.ID)
	return c.readMessages(rec.Output, agent.AgentGenerated)
}

// startResponse opens the conversation that a response belongs to: that of the request before it,
// or else one whose request is missing.
func (r *reader) startResponse(rec *record) error {
	if r.open != nil && r.open.awaitsModel() {
		return nil
	}
	c := &conversation{previous: string(rec.Previous)}
	err := errors.Join(r.start(c), c.readMessages(rec.Instructions, agent.SystemPrompt))
	c.add(gap())
	return err
}

// start emits the open conversation, and opens next unless it is nil.
func (r *reader) start(next *conversation) error {
	done := r.open
	if r.open = next; next != nil {
		next.place = r.place
	}
	if done == nil {
		return nil
	}
	return r.emit(done)
}

// placed puts the place that is being read in front of an error.
func (r *reader) placed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", r.place, err)
}
