package mcp

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/live/mcp/config"
)

// longestQueue is how many messages may wait for a server that does not read them.
const longestQueue = 1024

// An upstream is one of a hub's servers.
type upstream struct {
	*config.Server
	hub     *hub
	link    link // nil if it could not be started
	queue   chan outgoing
	ended   chan struct{}
	foreign *keyring

	// The hub's lock guards the rest.
	pending  map[string]*exchange // by idKey of the hub's own id
	fault    error                // why it is gone
	leaving  bool                 // it was told to end
	late     bool                 // it missed a deadline, and is not waited for until it has answered
	greeting node                 // its result for initialize or server/discover
	refused  bool                 // to be discovered
	lists    map[*listing][]node  // as it last gave them
}

type outgoing struct {
	node
	header http.Header
	before <-chan struct{} // if set, nothing else is sent before it closes
}

// An exchange is a request that a server has yet to answer.
type exchange struct {
	id      node // the hub's own
	request node // under the client's id, or none if it is the hub's
	then    func(response node)
	settled chan struct{}
}

func (h *hub) launch(s *config.Server) *upstream {
	u := &upstream{
		Server: s, hub: h, queue: make(chan outgoing, longestQueue), ended: make(chan struct{}),
		pending: map[string]*exchange{}, lists: map[*listing][]node{}, foreign: newKeyring(h.Config.Foreign(s)),
	}
	link, err := open(s, func(line []byte) { h.logf("%s: %s", s.Name, line) })
	if err != nil {
		u.fault = fmt.Errorf("cannot start the server %s: %w", s.Name, err)
		h.logf("%v", u.fault)
		close(u.ended)
		return u
	}
	u.link = link
	go u.write()
	go func() {
		defer close(u.ended)
		u.lose(fmt.Errorf("the server %s ended (%w)", u.Name, link.Receive(u.read)))
	}()
	return u
}

func (u *upstream) write() {
	for {
		select {
		case <-u.ended:
			return
		case m := <-u.queue:
			if err := u.link.Send(m.bytes(), m.header); err != nil {
				u.undelivered(m.node, err)
			}
			if m.before != nil {
				<-m.before
			}
		}
	}
}

func (u *upstream) send(m outgoing) {
	select {
	case u.queue <- m:
	default:
		u.undelivered(m.node, errors.New("it has stopped reading"))
	}
}

func (u *upstream) undelivered(m node, cause error) {
	cause = fmt.Errorf("cannot send to the server %s: %w", u.Name, cause)
	u.hub.logf("%v", cause)
	if id := m.get("id"); id.exists() && !isResponse(m) {
		u.settle(errorResponse(id, internalError, cause))
	}
}

// request sends m under an id of the hub's, so that no server can answer for another. It calls then once, unless the client cancels.
func (u *upstream) request(m node, header http.Header, then func(response node)) {
	e := &exchange{id: u.hub.nextID(), request: m, then: then, settled: make(chan struct{})}
	u.hub.mu.Lock()
	u.pending[idKey(e.id)] = e
	fault := u.fault
	u.hub.mu.Unlock()
	if fault != nil {
		u.settle(errorResponse(e.id, internalError, fault))
		return
	}
	out := outgoing{node: m.with("jsonrpc", text("2.0")).with("id", e.id), header: header}
	if m.get("method").text == initialize {
		out.before = e.settled
	}
	u.send(out)
}

// ask waits for the answer to a request of the hub's own.
func (u *upstream) ask(m node) node {
	answer := make(chan node, 1)
	u.request(m.with("id", node{}), nil, func(response node) { answer <- response })
	return <-answer
}

func (u *upstream) settle(response node) {
	key := idKey(response.get("id"))
	u.hub.mu.Lock()
	e := u.pending[key]
	delete(u.pending, key)
	u.late = u.late && e == nil
	u.hub.mu.Unlock()
	if e == nil {
		u.hub.logf("dropped an answer from the server %s that no request awaits", u.Name)
		return
	}
	if version := response.get("result", "protocolVersion"); version.exists() && e.request.get("method").text == initialize {
		u.link.Agree(version.text)
	}
	close(e.settled)
	e.then(response)
}

// exchanges returns the pending requests that which selects.
func (u *upstream) exchanges(which func(*exchange) bool) []*exchange {
	u.hub.mu.Lock()
	defer u.hub.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(u.pending)), func(e *exchange) bool { return !which(e) })
}

func (u *upstream) fail(cause error, which func(*exchange) bool) {
	for _, e := range u.exchanges(which) {
		u.settle(errorResponse(e.id, internalError, cause))
	}
}

func (u *upstream) read(line []byte, unreadable error) {
	messages, err := split(line)
	if unreadable != nil || err != nil {
		u.drop(line, errors.Join(unreadable, err))
	}
	for _, m := range messages {
		switch err := checkEnvelope(m); {
		case err != nil:
			u.drop(m.raw, err)
		case isResponse(m):
			u.settle(m)
		default:
			u.hub.fromServer(u, m)
		}
	}
}

func (u *upstream) drop(line []byte, cause error) {
	u.hub.logf("dropped a line from the server %s (logs belong on stderr): %v", u.Name, cause)
	if line == nil || mayAnswer(line) {
		u.fail(lostAnswer(cause), func(e *exchange) bool { return e.request.get("method").text != listen })
	}
}

// lose takes a server and its tools out of service.
func (u *upstream) lose(cause error) {
	h := u.hub
	h.mu.Lock()
	first := u.fault == nil
	expected := u.leaving
	if first {
		u.fault = cause
	}
	offered := maps.Clone(u.lists)
	h.mu.Unlock()
	if !first {
		return
	}
	if !expected {
		h.logf("%v", cause)
	}
	u.fail(fmt.Errorf("%w before it answered, so the request may have taken effect", cause), func(*exchange) bool { return true })
	if expected {
		return
	}
	for l, items := range offered {
		if len(items) > 0 {
			h.announce(l)
		}
	}
	h.checkAlive()
}

// stop ends the server, and waits until what it wrote before has been passed on.
func (u *upstream) stop(grace time.Duration) {
	u.hub.mu.Lock()
	u.leaving = true
	u.hub.mu.Unlock()
	if u.link != nil {
		u.link.Stop(grace)
	}
	select {
	case <-u.ended:
	case <-time.After(grace): // the client has stopped reading
	}
}

func (h *hub) nextID() node {
	id := strconv.FormatInt(h.ids.Add(1), 10)
	return node{kind: agent.Number, text: id, raw: []byte(id)}
}
