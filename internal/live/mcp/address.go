package mcp

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/agent"
)

var errNoMethod = errors.New("the proxy cannot tell which server this method is for")

// subject returns what a message is about, and where it names that. The listing is nil if it is about nothing that servers list.
func subject(m node) (*listing, []string) {
	switch method := m.get("method").text; {
	case method == "tools/call":
		return tools, []string{"params", "name"}
	case method == "prompts/get":
		return prompts, []string{"params", "name"}
	case method == "completion/complete" && m.get("params", "ref", "type").text == "ref/prompt":
		return prompts, []string{"params", "ref", "name"}
	case method == "completion/complete":
		return resources, []string{"params", "ref", "uri"}
	case strings.HasPrefix(method, "resources/") && m.get("params", "uri").exists():
		return resources, []string{"params", "uri"}
	case m.get("params", "taskId").exists():
		return tasks, []string{"params", "taskId"}
	}
	return nil, nil
}

// prepare gets the lists that a client's line needs, since a client may use what it remembers from another connection.
func (h *hub) prepare(line []byte) {
	messages, _ := split(line)
	for _, m := range messages {
		l, path := subject(m)
		name := m.get(path...).text
		if m.get("params", "notifications", "resourceSubscriptions").exists() {
			l = resources
		}
		if l == nil || l == tasks {
			continue
		}
		for _, needed := range listings {
			h.mu.Lock()
			_, known := h.catalogs[l].byName[name]
			stale := !h.catalogs[needed].fresh
			h.mu.Unlock()
			if needed.capability == l.capability && stale && !known {
				h.refresh(needed, m)
			}
		}
	}
}

// address returns whom a message is for, and the message in that server's own names.
func (h *hub) address(m node) (offer, node, error) {
	l, path := subject(m)
	if l == nil {
		return offer{}, m, errNoMethod
	}
	name := m.get(path...).text
	to, err := h.find(l, name)
	if err == nil && to.name != name {
		m = m.withAt(path, text(to.name))
	}
	return to, m, err
}

// find never guesses among several servers: what is meant for one must not reach another.
func (h *hub) find(l *listing, name string) (offer, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	to, listed := h.catalogs[l].byName[name]
	switch {
	case l == tasks:
		server, _, _ := strings.Cut(name, separator)
		to = offer{server: h.named(server), name: name}
	case l == resources && !listed:
		to = h.findResource(name)
	}
	if to.server == nil {
		return to, fmt.Errorf("no server offers %.200q", name)
	}
	return to, to.server.fault
}

func (h *hub) named(server string) *upstream {
	if i := slices.IndexFunc(h.upstreams, func(u *upstream) bool { return u.Name == server }); i >= 0 {
		return h.upstreams[i]
	}
	return nil
}

// findResource places a URI that is not listed: by the template that spells out most of it, else by who linked to it,
// else with the only server that has resources.
func (h *hub) findResource(uri string) offer {
	if server, own := splitURI(uri); server != "" {
		return offer{server: h.named(server), name: own}
	}
	var fitting []*upstream
	longest := 0
	for _, template := range h.catalogs[templates].offers {
		start, _, _ := strings.Cut(template.name, "{")
		if !strings.HasPrefix(uri, start) || len(start) < longest {
			continue
		}
		if len(start) > longest {
			fitting = nil
		}
		longest = len(start)
		fitting = append(fitting, template.server)
	}
	fitting = slices.Compact(fitting)
	if linker := h.links[uri]; linker != nil && (len(fitting) == 0 || slices.Contains(fitting, linker)) {
		fitting = []*upstream{linker}
	}
	if len(fitting) == 0 {
		fitting = slices.DeleteFunc(slices.Clone(h.upstreams), func(u *upstream) bool {
			return u.greeting.exists() && !u.greeting.get("capabilities", "resources").exists()
		})
	}
	if len(fitting) != 1 {
		return offer{}
	}
	return offer{server: fitting[0], name: uri}
}

func (h *hub) noteLinks(u *upstream, response node) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, block := range response.get("result", "content").children {
		if uri := block.get("uri").text + block.get("resource", "uri").text; uri != "" && h.links[uri] == nil {
			h.links[uri] = u
		}
	}
}

// publicURI returns the URI by which the client reaches a server's resource.
func (h *hub) publicURI(u *upstream, uri string) string {
	if to, _ := h.find(resources, uri); to.server == u && to.name == uri {
		return uri
	}
	return qualify(resources, u.Name, uri)
}

// parameterHeaders returns the arguments that a tool's schema wants repeated as headers, from protocol 2026-07-28.
func parameterHeaders(tool, call node) http.Header {
	if !isStateless(call) {
		return nil
	}
	header := http.Header{}
	var walk func(schema, value node)
	walk = func(schema, value node) {
		if name := schema.get("x-mcp-header").text; name != "" && value.kind != agent.Null && len(value.children) == 0 {
			header.Set("Mcp-Param-"+name, headerValue(value.text))
		}
		for _, property := range schema.get("properties").children {
			walk(property, value.get(property.key))
		}
	}
	walk(tool.get("inputSchema"), call.get("params", "arguments"))
	return header
}

func headerValue(value string) string {
	const opening = "=?base64?"
	unfit := func(r rune) bool { return r > unicode.MaxASCII || unicode.IsControl(r) }
	if strings.ContainsFunc(value, unfit) || strings.TrimSpace(value) != value || strings.HasPrefix(value, opening) {
		return opening + base64.StdEncoding.EncodeToString([]byte(value)) + "?="
	}
	return value
}
