package yamldoc

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// A Merge carries the changes from one generated document to the next into a person's edit of the first. It replaces whole
// lines, and only those that the person left as they were, so their comments and layout stay too.
type Merge struct {
	Base, Theirs, Next string
	Valid              func(text string) bool // a change that fails it is not made
	// Keeps reports whether the members of this mapping stay although Next lacks them.
	Keeps func(place []string) bool
}

// A Change is what Next has at a place.
type Change struct {
	Place []string
	Value string // on one line; empty if Next has nothing there
	Made  bool   // else it would undo something of theirs

	start, end int // the lines of theirs that it replaces
	lines      []string
}

// An entry is a key and its value, with the comments above them.
type entry struct {
	key, value *yaml.Node
	start      int
	lines      []string
	members    []*entry // of a block mapping that no alias can refer to
}

// Do returns the merged text, and each place at which Next has something new.
func (m Merge) Do() (string, []*Change) {
	theirs := parse(m.Theirs)
	changes := m.compare(nil, parse(m.Base), theirs, parse(m.Next))
	if !m.Valid(apply(theirs.lines, changes)) {
		waiting := slices.DeleteFunc(slices.Clone(changes), func(c *Change) bool { return !c.Made })
		for _, c := range waiting {
			c.Made = false
		}
		for range 2 { // one change may need a later one
			for _, c := range waiting {
				c.Made = true
				c.Made = m.Valid(apply(theirs.lines, changes))
			}
		}
	}
	text := apply(theirs.lines, changes)
	if strings.Contains(m.Theirs, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text, changes
}

func parse(text string) *entry {
	text = strings.TrimSuffix(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	root := &entry{value: Mapping(0), lines: strings.Split(text, "\n")}
	var doc yaml.Node
	if yaml.Unmarshal([]byte(text), &doc) == nil && len(doc.Content) > 0 {
		root.value = doc.Content[0]
		root.divide(root.lines, 0)
	}
	return root
}

// divide finds the members of e, none of which starts before the line first.
func (e *entry) divide(lines []string, first int) {
	if e.value.Kind != yaml.MappingNode || e.value.Style == yaml.FlowStyle || e.value.Anchor != "" || Get(e.value, "<<") != nil {
		return
	}
	end := e.end()
	for i := len(e.value.Content) - 2; i >= 0; i -= 2 {
		key := e.value.Content[i]
		start := key.Line - 1
		if start >= end { // the parser counts line breaks that we do not
			e.members = nil
			return
		}
		for start > first && isRemark(lines[start-1]) {
			start--
		}
		member := &entry{key: key, value: e.value.Content[i+1], start: start, lines: lines[start:end]}
		member.divide(lines, key.Line)
		e.members = slices.Insert(e.members, 0, member)
		end = start
	}
}

func isRemark(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

func (e *entry) end() int { return e.start + len(e.lines) }

func (e *entry) member(key string) *entry {
	if e == nil {
		return nil
	}
	i := slices.IndexFunc(e.members, func(m *entry) bool { return m.key.Value == key })
	if i < 0 {
		return nil
	}
	return e.members[i]
}

// linesAt returns the entry's lines as they stand with its key in another column.
func (e *entry) linesAt(column int) (lines []string) {
	if e == nil {
		return nil
	}
	for _, line := range e.lines {
		if line != "" {
			line = strings.Repeat(" ", column-1) + strings.TrimPrefix(line, strings.Repeat(" ", e.key.Column-1))
		}
		lines = append(lines, line)
	}
	return lines
}

func (m Merge) compare(place []string, base, theirs, next *entry) (changes []*Change) {
	if theirs.members == nil {
		return []*Change{{Place: place, Value: next.says()}}
	}
	column := theirs.members[0].key.Column
	var keys []string
	for _, e := range slices.Concat(theirs.members, next.members) {
		if !slices.Contains(keys, e.key.Value) {
			keys = append(keys, e.key.Value)
		}
	}
	for _, key := range keys {
		b, t, n := base.member(key), theirs.member(key), next.member(key)
		c := &Change{Place: append(slices.Clone(place), key), Value: n.says(), start: theirs.end(), end: theirs.end(), lines: n.linesAt(column)}
		c.Made = base != nil && slices.Equal(b.linesAt(1), t.linesAt(1))
		switch {
		case t != nil && n != nil && t.members != nil && n.members != nil:
			changes = append(changes, m.compare(c.Place, b, t, n)...)
			continue
		case n == nil && (!c.Made || m.Keeps(place)), slices.Equal(t.linesAt(1), n.linesAt(1)):
			continue
		case !c.Made && (n.says() == t.says() || n.says() == b.says()):
			continue
		case t != nil:
			c.start = t.start
			c.end = t.end()
		}
		changes = append(changes, c)
	}
	return changes
}

// says returns the entry's value on one line, without comments.
func (e *entry) says() string {
	if e == nil {
		return ""
	}
	return spell(e.value)
}

func spell(n *yaml.Node) string {
	var parts []string
	for i, inner := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 1 {
			parts[i/2] += ": " + spell(inner)
		} else {
			parts = append(parts, spell(inner))
		}
	}
	switch n.Kind {
	case yaml.AliasNode:
		return spell(n.Alias)
	case yaml.MappingNode:
		return "{" + strings.Join(parts, ", ") + "}"
	case yaml.SequenceNode:
		return "[" + strings.Join(parts, ", ") + "]"
	}
	if Scalar(n.Value).Style != 0 {
		return strconv.Quote(n.Value)
	}
	return n.Value
}

func apply(lines []string, changes []*Change) string {
	made := slices.DeleteFunc(slices.Clone(changes), func(c *Change) bool { return !c.Made })
	slices.SortStableFunc(made, func(a, b *Change) int { return cmp.Compare(a.start, b.start) })
	var merged []string
	done := 0
	for _, c := range made {
		merged = slices.Concat(merged, lines[done:c.start], c.lines)
		done = c.end
	}
	return strings.Join(append(merged, lines[done:]...), "\n") + "\n"
}
