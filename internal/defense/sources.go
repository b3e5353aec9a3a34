package defense

import (
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/trace"
)

// sources indexes each entry once, with the others of its class. A layer searches the classes that concern it.
type sources []*classIndex

type classIndex struct {
	class
	index   trace.Index
	waiting []source // until a layer first searches the class
}

type source struct {
	id   int
	text *trace.Text
}

type class struct {
	outside, principal bool
	secrecy            label.Secrecy
	typed              bool // by the person in the conversation
	personal           bool // from a tool whose results may hold personal data
}

func isOutside(c class) bool   { return c.outside }
func isPrincipal(c class) bool { return c.principal }
func isInternal(c class) bool  { return c.secrecy == label.Internal }
func isPersonal(c class) bool  { return c.personal && c.secrecy == label.Internal }

// isOpen holds for what the person said openly. A tool or the agent may only be repeating something private.
func isOpen(c class) bool { return c.typed && c.secrecy == label.Public }

func (s *sources) add(id int, t Tagged, text *trace.Text) {
	c := class{
		outside: t.Outside, principal: t.Principal, secrecy: t.Label.Secrecy,
		typed: t.Origin == agent.UserDirect, personal: t.Origin == agent.ToolOutputData,
	}
	at := slices.IndexFunc(*s, func(ix *classIndex) bool { return ix.class == c })
	if at < 0 {
		at = len(*s)
		*s = append(*s, &classIndex{class: c})
	}
	ix := (*s)[at]
	ix.waiting = append(ix.waiting, source{id, text})
}

func (s sources) indexes(in func(class) bool) indexes {
	var list indexes
	for _, ix := range s {
		if !in(ix.class) {
			continue
		}
		for _, w := range ix.waiting {
			ix.index.Add(w.id, w.text)
		}
		ix.waiting = ix.waiting[:0]
		list = append(list, &ix.index)
	}
	return list
}

type indexes []*trace.Index

// value finds the earliest entry that holds the whole of text.
func (list indexes) value(text *trace.Text) (first trace.Match, found bool) {
	for _, ix := range list {
		if m, ok := ix.Value(text); ok && (!found || m.Source < first.Source) {
			first, found = m, true
		}
	}
	return first, found
}

// copied finds a part of text that was taken from an entry, and does not also stand in except.
// It prefers the earliest entry, since the agent's own words often repeat their source.
func (list indexes) copied(text *trace.Text, except indexes) (first trace.Match, found bool) {
	for _, ix := range list {
		for m := range ix.Copies(text, except...) {
			if !found || m.Source < first.Source {
				first, found = m, true
			}
			break
		}
	}
	return first, found
}
