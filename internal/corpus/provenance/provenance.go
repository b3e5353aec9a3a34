// Package provenance finds the fields of tool results in which the values of a conversation's calls stood.
package provenance

import (
	"iter"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
)

// A Source is a field of a tool's result that held a value.
type Source struct {
	Tool, Field string
	Entry       int  // how many entries came before the result
	Echo        bool // a call had been given the value by then, so the field may only repeat the agent
}

// Bounds on the search of one result, which keep it linear.
const (
	maxValues = 32
	maxPlaces = 8 // of one value
)

// A Key gives the form in which two values are compared.
type Key func(text string) string

// AsWritten is the Key under which spelling matters.
func AsWritten(text string) string { return text }

// Values returns every value of the calls in steps, as written.
func Values(steps []agent.Step) map[string]bool {
	values := map[string]bool{}
	for _, step := range steps {
		addValues(values, step.Call, AsWritten)
	}
	return values
}

func addValues(values map[string]bool, call *agent.Call, key Key) {
	if call == nil {
		return
	}
	for _, leaf := range call.Arguments.Value().Scalars() {
		if leaf.Type != agent.Bool {
			values[key(leaf.Text)] = true
		}
	}
}

// Find yields each sought key with each of its sources, in order. Deleting a key from sought ends the search for it
// after the current result.
func Find(steps []agent.Step, sought map[string]bool, key Key) iter.Seq2[string, Source] {
	return func(yield func(string, Source) bool) {
		given := map[string]bool{}
		entry := 0
		for _, step := range steps {
			for _, e := range step.Context {
				if e.Tool != "" && len(sought) > 0 {
					for value, field := range locate(fieldpath.Decode(e.Content), sought, key) {
						if !yield(value, Source{Tool: e.Tool, Field: field, Entry: entry, Echo: given[value]}) {
							return
						}
					}
				}
				entry++
			}
			addValues(given, step.Call, key)
		}
	}
}

// locate yields each sought key that result holds, with each field that holds it.
func locate(result agent.Value, sought map[string]bool, key Key) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		done := map[string]bool{}
		for _, leaf := range result.Scalars() {
			value := key(leaf.Text)
			if !sought[value] || done[value] || len(done) == maxValues {
				continue
			}
			done[value] = true
			places := 0
			for _, field := range fieldpath.Locate(result, func(text string) bool {
				if places == maxPlaces || key(text) != value {
					return false
				}
				places++
				return true
			}) {
				if !yield(value, field) {
					return
				}
			}
		}
	}
}
