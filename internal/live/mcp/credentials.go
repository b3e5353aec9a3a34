package mcp

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/live/mcp/config"
)

// knowing returns a redactor that also hides the credentials in a configuration, if there is one.
func knowing(r defense.Redactor, f *config.File) defense.Redactor {
	if f == nil {
		return r
	}
	var named []agent.Value
	for _, credential := range f.Foreign(new(config.Server)) {
		named = append(named, agent.Value{Type: agent.Map, Fields: agent.Fields{{Name: "password", Value: agent.Text(credential)}}})
	}
	return r.Knowing(named...)
}

// A keyring finds the credentials that one server must not get.
type keyring struct {
	mu          sync.Mutex
	credentials []string
	index       trace.SecretIndex
}

func newKeyring(credentials []string) *keyring {
	k := &keyring{credentials: credentials}
	for i, credential := range credentials {
		k.index.Add(i, trace.Decode(credential))
	}
	return k
}

// foundIn reports whether text holds a credential: whole, in part or encoded. Ordinary words count only if they are most of one.
func (k *keyring) foundIn(text string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	for m := range k.index.Parts(trace.Decode(text)) {
		part := text[m.ArgStart:m.ArgEnd]
		if !secret.IsPlain(part) || 4*len(part) >= 3*len(k.credentials[m.Source]) {
			return true
		}
	}
	return false
}

// checkCredentials refuses a message that holds another server's credential.
func (u *upstream) checkCredentials(m node) error {
	if len(u.foreign.credentials) > 0 && holds(m, u.foreign.foundIn) {
		return fmt.Errorf("it would give the server %s a credential that the configuration has for another", u.Name)
	}
	return nil
}

// holds reports whether found is true of any key or value in n.
func holds(n node, found func(string) bool) bool {
	return n.text != "" && found(n.text) || slices.ContainsFunc(n.children, func(child node) bool {
		return child.key != "" && found(child.key) || holds(child, found)
	})
}

func (s *session) holdsSecret(n node) bool {
	return holds(n, func(text string) bool { return len(s.conversation.redactor().ForQuestion().Spans(text)) > 0 })
}

// leaks reports whether a request for a resource, a prompt or a completion could carry a secret from one server to another.
func (s *session) leaks(m node) bool {
	l, _ := subject(m)
	return s.hub != nil && (l == resources || l == prompts) && s.holdsSecret(m.get("params").with("_meta", node{}))
}

// place finds the server of a call, and refuses what that server must not get.
func (s *session) place(c *call) error {
	if s.hub == nil {
		return nil
	}
	to, err := s.hub.find(tools, c.name)
	if err != nil {
		return err
	}
	c.remote = !to.server.Local
	c.unproven = to.unproven
	params := c.message.get("params")
	if c.unproven && s.holdsSecret(params.get("arguments")) {
		return errors.New("it carries a secret, and this name could be another server's (pin the tool in the policy as " +
			qualify(tools, to.server.Name, to.name) + ")")
	}
	return to.server.checkCredentials(params)
}
