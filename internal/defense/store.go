package defense

import (
	"path"
	"strings"

	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

// stores keeps the label of each value that the agent wrote, so that reading it back, even after a
// restart, launders nothing. Labels only ever join: the gate cannot tell a write from an append.
type stores struct {
	rules *pathrule.Rules
	slots map[slot]label.Label
}

type slot struct {
	store string // "": every store but the files
	key   string
	scope scope
}

type scope uint8

const (
	oneKey     scope = iota
	everyKey         // all that the store holds
	unknownKey       // what was written with no key, so that any read may return it
)

// A write is a labelled value on its way to a store.
type write struct {
	store string
	keys  []string
	label label.Label
}

func (s *stores) write(w write) {
	if w.store == "" {
		return
	}
	if s.slots == nil {
		s.slots = map[slot]label.Label{}
	}
	s.join(slot{store: w.store, scope: everyKey}, w.label)
	if w.store != policy.FileStore {
		s.join(slot{scope: everyKey}, w.label)
	}
	if len(w.keys) == 0 {
		s.join(slot{store: w.store, scope: unknownKey}, w.label)
	}
	for _, key := range w.keys {
		at := s.slot(w.store, key)
		s.join(at, w.label)
		if w.store != policy.FileStore {
			continue
		}
		// Reading a folder, as a search does, may return the file.
		for dir := path.Dir(at.key); dir != at.key && len(dir) <= pathrule.MaxLength; dir = path.Dir(dir) {
			at.key = dir
			s.join(at, w.label)
		}
	}
}

// read returns the label of what a store gives for these keys, or for a search if there are none.
func (s *stores) read(store string, keys []string) label.Label {
	if len(keys) == 0 || s.slots == nil {
		return s.get(slot{store: store, scope: everyKey})
	}
	l := s.get(slot{store: store, scope: unknownKey})
	for _, key := range keys {
		l = l.Join(s.get(s.slot(store, key)))
	}
	return l
}

// slot joins all the spellings that a store might take for one key.
func (s *stores) slot(store, key string) slot {
	if store == policy.FileStore {
		return slot{store: store, key: s.rules.Key(key)}
	}
	return slot{store: store, key: strings.ToLower(strings.TrimSpace(key))}
}

func (s *stores) get(at slot) label.Label {
	if l, ok := s.slots[at]; ok {
		return l
	}
	return label.Clean
}

func (s *stores) join(at slot, l label.Label) { s.slots[at] = s.get(at).Join(l) }
