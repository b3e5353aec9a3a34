package transcript

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

const (
	noteChoices = "responses with several choices, of which only the first was read"
	noteSearch  = "requests that let the provider search, whose findings are marked as outside content"
)

// batchKey starts the key of a line of a batch. Its response is in another file, in any order.
const batchKey = "custom_id "

// readRecord reads whichever of a request, a response and wrapped records n holds, and reports whether any.
func (r *reader) readRecord(n jsonlog.Node, depth int) (known bool, err error) {
	defer func(outer string) { r.key = outer }(r.key)
	r.key = cmp.Or(r.key, keyOf(n))
	before := r.open
	n, err = r.unwrap(withRun(n))
	if err != nil {
		return true, err
	}

	known = r.readTools(n)
	if isRequest(n) {
		known = true
		if err := r.readRequest(n); err != nil {
			return true, err
		}
	}
	if isResponse(n) {
		known = true
		if err := r.readResponse(n); err != nil {
			return true, err
		}
	}
	wraps, err := r.readWrapped(n, before, depth)
	if err != nil || !known && !wraps {
		return wraps, err
	}
	return true, r.checkRest(n)
}

func keyOf(n jsonlog.Node) string {
	if id := n.Get("custom_id").Text(); id != "" {
		return batchKey + id
	}
	if id := n.First("request_id", "requestId").Text(); id != "" {
		return "request_id " + id
	}
	return ""
}

// isKeyed reports whether the key of the record that is being read names a request.
func (r *reader) isKeyed() bool { return r.asked[r.key] || strings.HasPrefix(r.key, batchKey) }

// readWrapped reads the records inside n. Tracing tools call a request its input, and a response its output.
func (r *reader) readWrapped(n jsonlog.Node, before *conversation, depth int) (wraps bool, err error) {
	asked := []jsonlog.Node{n.Get("conversations"), n.Get("request"), ifObject(n.Get("input")), n.Get("params"), n.Get("body")}
	answered := []jsonlog.Node{n.Get("response"), ifObject(n.Get("output")), n.Get("result"), n.Get("message")}
	if err := r.readEach(asked, depth); err != nil {
		return true, err
	}
	hasResponse := n.Get("response").HasValue() || n.Get("output").IsObject()
	if c := r.open; c != before && hasResponse {
		c.paired, c.exchange = true, true
		c.asks = ""
		defer func() { c.paired = false }()
		c.Say(agent.AgentGenerated, strings.Clone(n.Get("response").Word()))
	}
	return slices.ContainsFunc(slices.Concat(asked, answered), isContainer), r.readEach(answered, depth)
}

func (r *reader) readEach(wrapped []jsonlog.Node, depth int) error {
	for _, inner := range wrapped {
		if !isContainer(inner) {
			continue
		}
		if err := r.read(inner, false, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func isContainer(n jsonlog.Node) bool { return n.IsObject() || n.IsList() }

func ifObject(n jsonlog.Node) jsonlog.Node {
	if n.IsObject() {
		return n
	}
	return jsonlog.Node{}
}

var readKeys = []string{
	"messages", "input", "conversation", "instructions", "system", "choices", "output",
	"conversations", "request", "params", "body", "response", "result", "message",
	"tools", "functions", "tool_choice", "function_call", "response_format", "text",
}

// checkRest refuses a record that has further calls where we do not look for them.
func (r *reader) checkRest(n jsonlog.Node) error {
	for _, member := range n.Children() {
		if isRead(member) || isAnswerKey(member.Key()) || strings.EqualFold(member.Key(), "input") {
			continue
		}
		if err := r.checkCallsAreRead(member); err != nil {
			return err
		}
	}
	return nil
}

func isRequest(n jsonlog.Node) bool {
	input := n.Get("input")
	return n.Get("messages").HasValue() || input.HasValue() && !input.IsObject() || n.Get("conversation").IsList()
}

func isResponse(n jsonlog.Node) bool {
	if n.Get("output").IsString() {
		return isRequest(n)
	}
	return n.Get("choices").IsList() || n.Get("output").IsList()
}

func (r *reader) readRequest(n jsonlog.Node) error {
	if messages := n.Get("messages"); messages.HasValue() && !messages.IsList() {
		return errors.New(`"messages" is not a list`)
	}
	c := newConversation()
	c.previous = previousOf(n)
	c.asks = r.key
	c.exchange = n.Get("model").HasValue() || c.previous != "" || c.asks != ""
	c.exchange = c.exchange || isGraphState(n)
	if c.asks != "" {
		r.asked[c.asks] = true
	}
	if err := r.start(c); err != nil {
		return err
	}
	if err := c.messages.Content(n.Get("system"), agent.SystemPrompt); err != nil {
		return err
	}
	if err := c.messages.Messages(n.Get("instructions"), agent.SystemPrompt); err != nil {
		return err
	}
	addProvidedContent(c, n)
	for _, history := range []jsonlog.Node{n.Get("conversation"), n.Get("messages"), n.Get("input")} {
		isPrompt := history.IsString() && strings.EqualFold(history.Key(), "input")
		if !history.IsList() && !isPrompt {
			continue
		}
		if err := c.messages.Messages(history, agent.UserDirect); err != nil {
			return err
		}
	}
	return nil
}

// previousOf returns the id of the response that a request continues.
func previousOf(request jsonlog.Node) string {
	if request.Get("type").Word() == "response.inject" {
		return request.Get("response_id").Text()
	}
	return cmp.Or(request.Get("previous_response_id").Text(), request.Get("thread").Get("previous_message_id").Text())
}

// addProvidedContent adds what a request has the provider put before the model, beside the messages.
func addProvidedContent(c *conversation, request jsonlog.Node) {
	stored := request.Get("conversation")
	continuesStored := stored.HasValue() && !stored.IsList() && request.Get("input").HasValue()
	if continuesStored || request.Get("prompt").IsObject() {
		c.Add(importer.Gap())
	}
	if request.Get("web_search_options").HasValue() || request.First("search_parameters", "data_sources").Exists() {
		c.Outside("search", "[not in the log]", noteSearch)
	}
	if documents := request.Get("documents"); !documents.IsEmpty() {
		c.Outside("attachment", documents.Text())
	}
}

func (r *reader) readResponse(n jsonlog.Node) error {
	if !isRequest(n) {
		if err := r.startResponse(n); err != nil {
			return err
		}
	}
	c := r.open
	c.exchange = true
	c.asks = ""
	choices := n.Get("choices").Children()
	if len(choices) == 0 {
		c.responseID = n.Get("id").Text()
		return c.messages.Messages(n.Get("output"), agent.AgentGenerated)
	}
	if len(choices) > 1 {
		c.Note(noteChoices)
	}
	reply := choices[0].First("message", "text")
	c.messages.Cite(n, reply.Get("content").Word())
	if err := c.messages.Messages(reply, agent.AgentGenerated); err != nil {
		return err
	}
	return c.messages.CheckCallsAreRead(jsonlog.List(choices[0].Without("message", "logprobs")))
}

// startResponse opens the conversation that a response belongs to: that of the request with its key,
// else that of the request before it, or else one whose request is missing.
func (r *reader) startResponse(n jsonlog.Node) error {
	keyed := r.isKeyed()
	if c := r.open; c != nil && c.takesResponse(r.key, keyed) {
		c.exchange = c.exchange || !c.loose
		c.asks = ""
		return nil
	}
	c := newConversation()
	c.exchange = true
	if err := r.start(c); err != nil {
		return err
	}
	if keyed {
		c.answers = r.key
		return nil
	}
	c.previous = n.Get("previous_response_id").Text()
	err := c.messages.Messages(n.Get("instructions"), agent.SystemPrompt)
	c.Add(importer.Gap())
	return err
}
