package mcp

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
)

// A listing is a kind of thing that servers list.
type listing struct{ capability, method, items, key string }

var (
	tools     = &listing{"tools", "tools/list", "tools", "name"}
	prompts   = &listing{"prompts", "prompts/list", "prompts", "name"}
	resources = &listing{"resources", "resources/list", "resources", "uri"}
	templates = &listing{"resources", "resources/templates/list", "resourceTemplates", "uriTemplate"}
	tasks     = &listing{"tasks", "tasks/list", "tasks", "taskId"}

	listings = []*listing{tools, prompts, resources, templates, tasks}
)

func listingOf(method string) *listing {
	if i := slices.IndexFunc(listings, func(l *listing) bool { return l.method == method }); i >= 0 {
		return listings[i]
	}
	return nil
}

func (l *listing) changed() string { return "notifications/" + l.capability + "/list_changed" }

// A catalog is what all servers offer of one listing.
type catalog struct {
	claims
	offers []offer          // in the order of the servers
	byName map[string]offer // as the client knows it
	fresh  bool             // no server has announced a change since
}

// An offer is one server's tool, prompt, resource, template or task.
type offer struct {
	server   *upstream
	name     string // as the server knows it
	item     node   // as the client is to see it
	unproven bool   // the name could be that of a server which has not been heard
}

func (h *hub) newCatalogs() map[*listing]*catalog {
	catalogs := map[*listing]*catalog{}
	for _, l := range listings {
		catalogs[l] = &catalog{claims: claims{holders: map[string][]string{}, firm: map[string]bool{}}}
	}
	h.recall(&catalogs[tools].claims)
	return catalogs
}

// list answers with all pages of all servers as one.
func (h *hub) list(l *listing, m node) {
	h.refresh(l, m)
	var items []node
	h.mu.Lock()
	for _, o := range h.catalogs[l].offers {
		if o.server.fault == nil {
			items = append(items, o.item)
		}
	}
	h.mu.Unlock()
	result := object().with(l.items, list(items...))
	if isStateless(m) {
		result = uncached(result)
	}
	h.reply(m, result)
}

// refresh asks every server for its list, in the protocol of the client's request m.
func (h *hub) refresh(l *listing, m node) {
	request := notification(l.method, object())
	for _, member := range m.get("params", "_meta").children {
		if isProtocolKey(member.key) {
			request = request.withAt([]string{"params", "_meta", member.key}, member)
		}
	}
	h.poll(func(u *upstream) bool {
		items, err := u.fetch(l, request)
		h.mu.Lock()
		defer h.mu.Unlock()
		before, known := u.lists[l]
		if err != nil && u.fault == nil && !u.leaving {
			h.logf("left out the %s of the server %s: %v", l.items, u.Name, err)
		}
		if err == nil || known && u.fault == nil {
			u.lists[l] = items
		}
		return !slices.EqualFunc(before, u.lists[l], func(a, b node) bool { return bytes.Equal(a.raw, b.raw) })
	}, func() {
		h.rebuild(l)
		if l != tasks {
			h.announce(l)
		}
	})
	h.rebuild(l)
}

// fetch gets all pages of a list. The servers share the gate's limit, so that one cannot push the others' lists over it.
func (u *upstream) fetch(l *listing, request node) (items []node, err error) {
	u.hub.mu.Lock()
	lacks := u.greeting.exists() && !u.greeting.get("capabilities", l.capability).exists()
	room := agent.MaxEntryBytes / (len(u.hub.upstreams) + 1)
	u.hub.mu.Unlock()
	if lacks && l != tools {
		return nil, nil
	}
	const mostPages = 1000
	for range mostPages {
		response := u.ask(request)
		page := response.get("result", l.items)
		room -= len(page.raw)
		switch failure := response.get("error"); {
		case failure.get("code").text == methodNotFound, failure.exists() && lacks:
			return nil, nil
		case failure.exists():
			return nil, fmt.Errorf("%.300s", failure.get("message").text)
		case room < 0:
			return nil, errors.New("the list is too long")
		}
		for _, item := range page.children {
			if item.get(l.key).kind == agent.String && item.unambiguous(l.key) == nil {
				items = append(items, item)
			}
		}
		cursor := response.get("result", "nextCursor")
		if cursor.text == "" {
			return items, nil
		}
		request = request.withAt([]string{"params", "cursor"}, cursor)
	}
	return nil, errors.New("the list has no end")
}

// rebuild names all that the servers have listed.
func (h *hub) rebuild(l *listing) {
	h.mu.Lock()
	defer h.mu.Unlock()
	c := h.catalogs[l]
	complete := true
	for _, u := range h.upstreams {
		items, known := u.lists[l]
		complete = complete && known
		for _, item := range items {
			if name := item.get(l.key).text; h.mayClaim(l, u.Name, name) {
				c.claim(name, u.Name)
			}
		}
	}
	if complete && (!c.settled || len(h.upstreams) == 1) {
		c.settle()
		if l == tools {
			h.remember(&c.claims)
		}
	}
	c.offers = nil
	c.byName = map[string]offer{}
	c.fresh = true
	for _, u := range h.upstreams {
		for _, item := range u.lists[l] {
			h.add(l, u, item)
		}
	}
}

func (h *hub) add(l *listing, u *upstream, item node) {
	c := h.catalogs[l]
	o := offer{server: u, name: item.get(l.key).text, item: item}
	public := o.name
	if c.owner(o.name) == u.Name {
		o.unproven = !c.firm[o.name]
	} else {
		public = qualify(l, u.Name, o.name)
		o.item = item.with(l.key, text(public))
	}
	if l == tools && public != o.name && !h.hasOwnRules(u.Name, o.name) {
		h.warn("the tool %.80q of the server %s cannot go by that name: to offer it, list it in the policy as %.120q", o.name, u.Name, public)
		if !h.Watch {
			return
		}
	}
	if l == tools && o.unproven && h.Policy.Listed(public) != nil {
		h.warn("the server %s has tools whose names could be another server's, so they vouch for nothing and take no secret: "+
			"list them in the policy as %[1]s%sTOOL, or start again once every server works", u.Name, separator)
	}
	if _, twice := c.byName[public]; !twice {
		c.byName[public] = o
		c.offers = append(c.offers, o)
	}
}

// warn logs a message once. It needs the lock.
func (h *hub) warn(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if !h.warned[message] {
		h.warned[message] = true
		h.logf("%s", message)
	}
}

// noteChange takes a server's notification, which may say that a list is out of date.
func (h *hub) noteChange(method string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for l, c := range h.catalogs {
		c.fresh = c.fresh && l.changed() != method
	}
}
