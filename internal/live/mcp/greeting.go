package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/x/inert"
)

const (
	lastWithSessions    = "2025-11-25"
	longestInstructions = 64 << 10 // of one server
	acknowledgement     = "notifications/subscriptions/acknowledged"
)

var identity = object().with("name", text(signature)).with("version", text("1"))

// initialize greets every server in the client's words, and answers with the latest version that one of them took.
func (h *hub) initialize(m node) {
	h.restartProbed()
	// Each request is queued now, ahead of what the client sends next.
	answers := map[*upstream]chan node{}
	for _, u := range h.living() {
		answer := make(chan node, 1)
		answers[u] = answer
		u.request(m.with("id", node{}), nil, func(response node) { answer <- response })
	}
	go func() {
		h.poll(func(u *upstream) bool {
			if response := <-answers[u]; !u.greet(response) {
				u.lose(fmt.Errorf("the server %s did not initialize: %.300s", u.Name, response.get("error", "message").text))
				u.stop(hurriedGrace)
			}
			return false
		}, nil)
		wanted := m.get("params", "protocolVersion").text
		version := ""
		result, greetings := h.greetings()
		for _, greeting := range greetings {
			version = max(version, min(wanted, greeting.get("protocolVersion").text))
		}
		if len(h.living()) == 0 {
			h.refuse(m, internalError, errors.New("no server could be initialized"))
			return
		}
		h.reply(m, result.with("protocolVersion", text(cmp.Or(version, min(wanted, lastWithSessions)))).with("serverInfo", identity))
	}()
}

// discover offers the versions that all servers have. If one is older, its error makes the client initialize instead.
func (h *hub) discover(m node) {
	h.mu.Lock()
	h.probed = true
	h.mu.Unlock()
	go func() {
		h.poll(func(u *upstream) bool {
			accepted := u.greet(u.ask(m))
			h.mu.Lock()
			defer h.mu.Unlock()
			u.refused = !accepted && u.fault == nil
			return false
		}, nil)
		result, greetings := h.greetings()
		if len(greetings) == 0 || len(h.servers(func(u *upstream) bool { return u.refused })) > 0 {
			h.refuse(m, methodNotFound, errors.New("not every server speaks this version of the protocol"))
			return
		}
		versions := slices.DeleteFunc(slices.Clone(greetings[0].get("supportedVersions").children), func(version node) bool {
			return slices.ContainsFunc(greetings, func(greeting node) bool {
				return !slices.ContainsFunc(greeting.get("supportedVersions").children, func(v node) bool { return v.text == version.text })
			})
		})
		meta := object().with("io.modelcontextprotocol/serverInfo", identity)
		h.reply(m, uncached(result).with("supportedVersions", list(versions...)).with("_meta", meta))
	}()
}

// restartProbed starts afresh each server that did not just refuse server/discover. Some take no initialize once
// they have answered that, and some die of it.
func (h *hub) restartProbed() {
	var restarting sync.WaitGroup
	for _, old := range h.servers(func(u *upstream) bool { return h.probed && !u.refused && u.link != nil }) {
		restarting.Go(func() {
			late := len(h.servers(func(u *upstream) bool { return u == old && u.late })) > 0
			old.stop(hurriedGrace)
			fresh := h.launch(old.Server)
			h.mu.Lock()
			defer h.mu.Unlock()
			fresh.late = late
			h.upstreams[slices.Index(h.upstreams, old)] = fresh
		})
	}
	restarting.Wait()
}

func (u *upstream) greet(response node) bool {
	u.hub.mu.Lock()
	defer u.hub.mu.Unlock()
	u.greeting = response.get("result")
	return u.greeting.exists()
}

// greetings returns the capabilities and instructions of all servers as one result, and each server's own.
func (h *hub) greetings() (result node, own []node) {
	h.mu.Lock()
	defer h.mu.Unlock()
	capabilities := object()
	var instructions []string
	for _, u := range h.upstreams {
		if u.fault != nil || !u.greeting.exists() {
			continue
		}
		own = append(own, u.greeting)
		capabilities = union(capabilities, u.greeting.get("capabilities"))
		if words := u.greeting.get("instructions").text; words != "" {
			instructions = append(instructions, "From the server "+u.Name+":\n"+inert.Cut(words, longestInstructions))
		}
	}
	anyLate := slices.ContainsFunc(h.upstreams, func(u *upstream) bool { return u.late })
	for _, l := range []*listing{tools, prompts, resources} {
		if l == tools || anyLate || capabilities.get(l.capability).exists() {
			capabilities = union(capabilities, object().with(l.capability, object().with("listChanged", truth)))
		}
	}
	result = object().with("capabilities", capabilities)
	if len(instructions) > 0 {
		result = result.with("instructions", text(strings.Join(instructions, "\n\n")))
	}
	return result, own
}

// union returns the capabilities that either a or b has. What is neither an object nor true is none.
func union(a, b node) node {
	for _, member := range b.children {
		had := a.get(member.key)
		switch {
		case member.kind == agent.Map && had.kind == agent.Map:
			a = a.with(member.key, union(had, member))
		case member.kind == agent.Map:
			a = a.with(member.key, union(object(), member))
		case had.kind != agent.Map && (member.is(true) || member.kind == agent.List):
			a = a.with(member.key, member)
		}
	}
	return a
}

// uncached marks a result of the hub's own as one to ask for again.
func uncached(result node) node {
	return result.with("ttlMs", literal("0")).with("cacheScope", text("private"))
}

// listen opens a subscription with every server, each for its own resources. It outlasts any of them.
func (h *hub) listen(m node) {
	filter := m.get("params", "notifications")
	h.mu.Lock()
	h.listens[idKey(m.get("id"))] = m
	h.mu.Unlock()
	h.emit(notification(acknowledgement, subscribed(m).with("notifications", filter)), false)
	const key = "resourceSubscriptions"
	uris := map[*upstream][]node{}
	for _, uri := range filter.get(key).children {
		if to, err := h.find(resources, uri.text); err == nil && to.server.checkCredentials(uri) == nil {
			uris[to.server] = append(uris[to.server], text(to.name))
		}
	}
	for _, u := range h.living() {
		u.request(m.withAt([]string{"params", "notifications", key}, list(uris[u]...)), nil, func(node) {})
	}
}

// subscribed returns the parameters of a notification that belongs to a subscription.
func subscribed(request node) node {
	return object().with("_meta", object().with(subscriptionID, request.get("id")))
}

// announce tells the client that a list has changed, in the way of its protocol.
func (h *hub) announce(l *listing) {
	var all []node
	h.mu.Lock()
	if h.greeted {
		all = append(all, object())
	}
	for _, m := range h.listens {
		if m.get("params", "notifications", l.capability+"ListChanged").is(true) {
			all = append(all, subscribed(m))
		}
	}
	h.mu.Unlock()
	for _, params := range all {
		h.emit(notification(l.changed(), params), false)
	}
}
