package transcript

import (
	"crypto/sha256"

	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

const (
	noteNameless = "tool definitions with no name: the policy lists such a tool only if it was called"
	notePaged    = "tool lists with a further page (nextCursor): give every page"
)

// readTools reads the tool list of a request or of an MCP reply, and reports whether n has one.
func (r *reader) readTools(n jsonlog.Node) (found bool) {
	if !n.Get("nextCursor").IsEmpty() {
		r.summary.Notes.Add(notePaged, r.place.String())
	}
	for _, list := range []jsonlog.Node{n.Get("tools"), n.Get("functions")} {
		if !list.IsList() {
			continue
		}
		found = true
		sum := sha256.Sum256([]byte(list.Raw()))
		if r.defined[sum] || r.writer == nil {
			continue
		}
		r.defined[sum] = true
		for _, definition := range list.Children() {
			if !r.readDefinition(definition, true) {
				r.summary.Notes.Add(noteNameless, r.place.String())
			}
		}
	}
	return found
}

// readDefinition reports whether n defines a tool. Many objects have a name, a call among them, so
// outside a list it takes a schema as well.
func (r *reader) readDefinition(n jsonlog.Node, inList bool) bool {
	definitions := starter.ParseDefinitions([]byte(n.Raw()))
	if len(definitions) == 0 {
		return false
	}
	if definitions[0].Schema == nil && (!inList || newConversation().messages.CheckCallsAreRead(n) != nil) {
		return false
	}
	r.hasTools = true
	if r.writer == nil {
		return true
	}
	for _, d := range definitions {
		r.writer.Define(d)
	}
	r.writer.Keep(n)
	return true
}
