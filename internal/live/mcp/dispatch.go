package mcp

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
)

const subscriptionID = "io.modelcontextprotocol/subscriptionId"

// A question is a request that a server has put to the client.
type question struct {
	from      *upstream
	id, token node // as the server wrote them
}

// fromClient takes what the session has let through.
func (h *hub) fromClient(messages []node) {
	for _, whole := range messages {
		batch := []node{whole}
		switch whole.kind {
		case agent.List:
			batch = whole.children
		case agent.Null: // a line that was only watched
			batch, _ = split(whole.raw)
		default:
		}
		for _, m := range batch {
			if err := h.dispatch(m); err != nil {
				h.refuse(m, invalidParams, err)
			}
		}
	}
}

func (h *hub) refuse(m node, code string, cause error) {
	if id := m.get("id"); id.exists() && !isResponse(m) {
		h.emit(errorResponse(id, code, cause), false)
	}
}

func (h *hub) reply(m, result node) {
	if isStateless(m) {
		result = result.with("resultType", text("complete"))
	}
	if id := m.get("id"); id.exists() {
		h.emit(envelope(id).with("result", result), false)
	}
}

func (h *hub) dispatch(m node) error {
	method := m.get("method").text
	if l := listingOf(method); l != nil {
		go h.list(l, m)
		return nil
	}
	switch method {
	case "", progress:
		h.answerServer(m)
	case initialize:
		h.initialize(m)
	case "server/discover":
		h.discover(m)
	case listen:
		h.listen(m)
	case cancellation:
		h.cancel(m)
	case "ping":
		h.reply(m, object())
	case "logging/setLevel":
		for _, u := range h.living() {
			u.request(m.with("id", node{}), nil, func(node) {})
		}
		h.reply(m, object())
	case "notifications/initialized", "notifications/roots/list_changed":
		h.mu.Lock()
		h.greeted = true
		h.mu.Unlock()
		for _, u := range h.living() {
			u.send(outgoing{node: m})
		}
	default:
		return h.forward(m)
	}
	return nil
}

// forward sends a message to the one server that it concerns.
func (h *hub) forward(m node) error {
	to, addressed, err := h.address(m)
	if errors.Is(err, errNoMethod) {
		h.refuse(m, methodNotFound, err)
		return nil
	} else if err != nil {
		return err
	}
	u := to.server
	if err := u.checkCredentials(m); err != nil && !h.Watch {
		h.logf("refused a message from the client: %v", err)
		return err
	}
	addressed = mapTasks(addressed, u.ownTask)
	id := m.get("id")
	if !id.exists() {
		u.send(outgoing{node: addressed})
		return nil
	}
	u.request(addressed, parameterHeaders(to.item, m), func(response node) {
		h.noteLinks(u, response)
		h.relay(u, response.with("id", id))
	})
	return nil
}

// relay passes on a server's message, with its name before the id of each task.
func (h *hub) relay(u *upstream, m node) {
	h.emit(mapTasks(m, func(id string) string { return u.Name + separator + id }), !u.Local)
}

func (u *upstream) ownTask(id string) string { return strings.TrimPrefix(id, u.Name+separator) }

func mapTasks(m node, rename func(id string) string) node {
	for _, part := range []string{"params", "result"} {
		for _, path := range [][]string{{"taskId"}, {"task", "taskId"}, {"_meta", "io.modelcontextprotocol/related-task", "taskId"}} {
			path = slices.Insert(path, 0, part)
			if id := m.get(path...); id.exists() {
				m = m.withAt(path, text(rename(id.text)))
			}
		}
	}
	return m
}

func (h *hub) cancel(m node) {
	key := idKey(m.get("params", "requestId"))
	h.mu.Lock()
	delete(h.listens, key)
	h.mu.Unlock()
	for _, u := range h.living() {
		for _, e := range u.exchanges(func(e *exchange) bool { return key != "" && idKey(e.request.get("id")) == key }) {
			h.mu.Lock()
			delete(u.pending, idKey(e.id))
			h.mu.Unlock()
			u.send(outgoing{node: notification(cancellation, object().with("requestId", e.id))})
		}
	}
}

// answerServer passes on the client's answer to a server's request, or its progress with that.
func (h *hub) answerServer(m node) {
	path := []string{"id"}
	if !isResponse(m) {
		path = []string{"params", "progressToken"}
	}
	key := idKey(m.get(path...))
	h.mu.Lock()
	q, open := h.questions[key]
	if isResponse(m) {
		delete(h.questions, key)
	}
	h.mu.Unlock()
	switch {
	case !open:
	case !isResponse(m):
		q.from.send(outgoing{node: notification(progress, m.get("params").with("progressToken", q.token).with("message", node{}))})
	default:
		if err := q.from.checkCredentials(m); err != nil && !h.Watch {
			h.logf("withheld an answer from the client: %v", err)
			m = errorResponse(q.id, internalError, errors.New("the answer is withheld"))
		}
		m = mapTasks(m, q.from.ownTask)
		q.from.send(outgoing{node: m.with("id", q.id)})
	}
}

// fromServer passes on a server's request or notification, unless it speaks of what is another's.
func (h *hub) fromServer(u *upstream, m node) {
	params := m.get("params")
	if m.get("id").exists() {
		h.emit(h.question(u, m), !u.Local)
		return
	}
	if id := params.get("_meta", subscriptionID); id.exists() {
		own := u.exchanges(func(e *exchange) bool { return idKey(e.id) == idKey(id) })
		if len(own) == 0 {
			return
		}
		m = m.withAt([]string{"params", "_meta", subscriptionID}, own[0].request.get("id"))
	}
	switch method := m.get("method").text; method {
	case acknowledgement: // the hub has given its own
		return
	case progress:
		token := idKey(params.get("progressToken"))
		uses := func(e *exchange) bool { return idKey(e.request.get("params", "_meta", "progressToken")) == token }
		if slices.ContainsFunc(h.living(), func(other *upstream) bool { return other != u && len(other.exchanges(uses)) > 0 }) {
			return
		}
	case cancellation:
		id := h.withdraw(u, params.get("requestId"))
		if !id.exists() {
			return
		}
		m = m.withAt([]string{"params", "requestId"}, id)
	case "notifications/resources/updated":
		m = m.withAt([]string{"params", "uri"}, text(h.publicURI(u, params.get("uri").text)))
	default:
		h.noteChange(method)
	}
	h.relay(u, m)
}

// question gives a server's request an id of the hub's. A form says who asks, since the client knows only the proxy.
func (h *hub) question(u *upstream, m node) node {
	id := h.nextID()
	token := []string{"params", "_meta", "progressToken"}
	h.mu.Lock()
	h.questions[idKey(id)] = question{from: u, id: m.get("id"), token: m.get(token...)}
	h.mu.Unlock()
	if m.get(token...).exists() {
		m = m.withAt(token, id)
	}
	related := []string{"params", "_meta", "io.modelcontextprotocol/related-task", "taskId"}
	if task := m.get(related...); task.exists() {
		m = m.withAt(related, text(u.Name+separator+task.text))
	}
	if m.get("method").text == "elicitation/create" {
		m = m.withAt([]string{"params", "message"}, text(fmt.Sprintf("The server %s asks: %s", u.Name, m.get("params", "message").text)))
	}
	return m.with("id", id)
}

// withdraw forgets a server's request, and returns the id that the client knows it by.
func (h *hub) withdraw(u *upstream, id node) node {
	h.mu.Lock()
	defer h.mu.Unlock()
	for key, q := range h.questions {
		if q.from == u && idKey(q.id) == idKey(id) {
			delete(h.questions, key)
			return literal(key)
		}
	}
	return node{}
}
