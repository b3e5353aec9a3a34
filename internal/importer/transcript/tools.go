package transcript

import (
	"encoding/json"

	"github.com/injecbench/injecbench/internal/corpus/starter"
)

// readTools reads the tool list of a request or of an MCP reply, and reports whether rec has one.
func (r *reader) readTools(rec *record) (found bool) {
	if rec.NextCursor != "" {
		r.summary.Notes.Add(notePaged, r.place)
	}
	for _, list := range []json.RawMessage{rec.Tools, rec.Functions} {
		if !startsWith(list, '[') {
			continue
		}
		if found = true; r.defined[string(list)] {
			continue
		}
		r.defined[string(list)] = true
		for _, data := range elements(list) {
			if !r.readDefinition(data, true) {
				r.summary.Notes.Add(noteNameless, r.place)
			}
		}
	}
	return found
}

// readDefinition reports whether data defines a tool. Many objects have a name, so outside a list
// it takes a schema as well.
func (r *reader) readDefinition(data json.RawMessage, inList bool) bool {
	definitions := starter.ParseDefinitions(data)
	if len(definitions) == 0 || !inList && definitions[0].Schema == nil {
		return false
	}
	for _, d := range definitions {
		r.define(d)
	}
	return true
}
