package transcript

import (
	"slices"

	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
	"github.com/injecbench/injecbench/internal/importer/message"
)

// readTraced reads a request that package otel made of a span, and returns its events.
func (r *reader) readTraced(request jsonlog.Node, at jsonlog.Place) ([]importer.Event, error) {
	r.place = at
	r.readTools(request)
	if err := r.readRequest(request); err != nil {
		return nil, err
	}
	err := r.readResponse(request)
	return r.open.Events, err
}

// withRun returns a record that holds a result of the AI SDK with the run among its messages. The
// result has that several times over, and never what the model was asked.
func withRun(n jsonlog.Node) jsonlog.Node {
	run := n.Get("steps")
	if !slices.ContainsFunc(run.Children(), message.IsStep) {
		run = n.Get("responseMessages")
	}
	if !run.Exists() && n.Get("response").Get("modelId").Exists() {
		run = n.Get("response").Get("messages")
	}
	if run.IsEmpty() {
		return n
	}
	history := n.First("messages", "prompt")
	if history.IsString() {
		history = jsonlog.Node{}.With("role", jsonlog.String("user")).With("content", history)
	}
	messages := history.Elements()
	if !hasCallsOf(history, run) {
		messages = slices.Concat(messages, run.Children())
	}
	return jsonlog.Object([]jsonlog.Node{n.Get("system").Named("system"), n.Get("instructions").Named("instructions"), jsonlog.List(messages).Named("messages")})
}

// hasCallsOf reports whether the app has already added a run to its history.
func hasCallsOf(history, run jsonlog.Node) bool {
	c := newConversation()
	if c.messages.CheckCallsAreRead(run) == nil {
		return false
	}
	for _, m := range history.Elements() {
		_ = c.messages.Message(m) // an error comes up again when the history is read
	}
	return c.messages.CheckCallsAreRead(run) == nil
}

// nodeUpdate returns the messages that one node of a LangGraph added, if n is such a line of its stream.
func nodeUpdate(n jsonlog.Node) []jsonlog.Node {
	if len(n.Children()) != 1 {
		return nil
	}
	added := n.Children()[0].Get("messages").Elements()
	if len(added) == 0 {
		return nil
	}
	if _, role := message.LangChain(added[0]); role != "assistant" && role != "tool" {
		return nil
	}
	return added
}

// isGraphState reports whether a request is the state of a LangGraph, whose stream repeats it after each step.
func isGraphState(n jsonlog.Node) bool {
	messages := n.Get("messages").Children()
	if len(messages) == 0 {
		return false
	}
	_, role := message.LangChain(messages[0])
	return role != ""
}
