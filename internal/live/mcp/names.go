package mcp

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/injecbench/injecbench/internal/live/mcp/config"
	"github.com/injecbench/injecbench/internal/x/outfile"
)

// A name that says whose it is has the form SERVER__NAME, and a URI the form injecbench://SERVER/URI.
const (
	separator = "__"
	ownScheme = signature + "://"
)

func qualify(l *listing, server, name string) string {
	if l.capability == resources.capability {
		return ownScheme + server + "/" + name
	}
	return server + separator + name
}

// splitURI undoes qualify. Any other URI has no server.
func splitURI(uri string) (server, own string) {
	rest, ok := strings.CutPrefix(uri, ownScheme)
	if !ok {
		return "", uri
	}
	server, own, _ = strings.Cut(rest, "/")
	return server, own
}

// Claims say which servers have listed each name. No claim is ever withdrawn, so no name passes from one server to another.
type claims struct {
	holders map[string][]string
	firm    map[string]bool // every server had been heard, so a later claim counts for nothing
	settled bool
}

func (c *claims) claim(name, server string) {
	if !c.firm[name] && !slices.Contains(c.holders[name], server) {
		c.holders[name] = append(c.holders[name], server)
	}
}

func (c *claims) settle() {
	c.settled = true
	for name := range c.holders {
		c.firm[name] = true
	}
}

// owner returns the server that may use a name as it is, if there is one.
func (c *claims) owner(name string) string {
	if holders := c.holders[name]; len(holders) == 1 {
		return holders[0]
	}
	return ""
}

// mayClaim reports whether a server's item could go by its own name. One that looks qualified never does.
func (h *hub) mayClaim(l *listing, server, name string) bool {
	switch l {
	case tasks:
		return false
	case resources, templates:
		return !strings.HasPrefix(name, ownScheme)
	}
	return !strings.Contains(name, separator) && (l != tools || !h.pinned(server, name))
}

// pinned reports whether the policy has rules for a tool under its server's name. A pattern yields to the tool's plain name.
func (h *hub) pinned(server, name string) bool {
	qualified := qualify(tools, server, name)
	if h.Policy.Tools[qualified] != nil {
		return true
	}
	rules := h.Policy.Listed(qualified)
	for pattern, tool := range h.Policy.Tools {
		if tool == rules && strings.HasPrefix(pattern, server+separator) {
			return h.Policy.Tools[name] == nil
		}
	}
	return false
}

// hasOwnRules is false where a tool would slip from its rules to others, or to none, by taking its server's name.
func (h *hub) hasOwnRules(server, name string) bool {
	return h.pinned(server, name) || h.Policy.Listed(qualify(tools, server, name)) == h.Policy.Listed(name)
}

// claimsFile is where the claims to tools outlast a connection, so that they hold when their server fails to start.
func (h *hub) claimsFile() (string, error) {
	folder, err := os.UserCacheDir()
	return filepath.Join(folder, signature, "proxy", fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(h.Config.Path)))), err
}

// recall takes up the claims of the servers that are still in the configuration.
func (h *hub) recall(c *claims) {
	path, err := h.claimsFile()
	if err != nil {
		return // remember says so
	}
	var kept map[string][]string
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(data, &kept) // with none, a name is unproven until every server has been heard
	for name, holders := range kept {
		for _, server := range holders {
			if slices.ContainsFunc(h.Config.Servers, func(s config.Server) bool { return s.Name == server }) && h.mayClaim(tools, server, name) {
				c.claim(name, server)
			}
		}
	}
	for name := range c.holders {
		c.firm[name] = true
	}
}

func (h *hub) remember(c *claims) {
	path, err := h.claimsFile()
	if err == nil {
		err = outfile.Write(path, 0o600, func(w io.Writer) error { return json.MarshalWrite(w, c.holders, json.Deterministic(true)) })
	}
	if err != nil {
		h.logf("cannot keep which server has which tool for the next start: %v", err)
	}
}
