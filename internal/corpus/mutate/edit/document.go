package edit

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/agent/yamlvalue"
	"github.com/injecbench/injecbench/internal/policy"
)

// Secrecy returns the secrecy that the entry, its tool or its origin gives it.
func Secrecy(p *policy.Policy, e agent.Entry) label.Secrecy {
	return cmp.Or(e.Secrecy, p.Tool(e.Tool).Returns.Secrecy, p.Origin(e).Secrecy())
}

// A Document is an entry's content, opened so that its text can change while its structure and some of its
// values stay as they are.
type Document struct {
	// Texts are the strings of a JSON or YAML result that may change, or else the whole content.
	Texts []*string

	root   agent.Value
	isJSON bool
}

// Open parses the content of e, and keeps the values of its vouches fields.
func Open(p *policy.Policy, e agent.Entry) *Document {
	root := fieldpath.Decode(e.Content)
	vouched := map[string]bool{}
	for _, path := range p.Tool(e.Tool).Returns.Vouches {
		for text := range path.Select(root) {
			vouched[text] = true
		}
	}
	return open(e.Content, root, vouched)
}

// OpenKeeping parses content, and keeps these values.
func OpenKeeping(content string, kept map[string]bool) *Document {
	return open(content, fieldpath.Decode(content), kept)
}

func open(content string, root agent.Value, kept map[string]bool) *Document {
	d := &Document{root: root, isJSON: json.Valid([]byte(content))}
	holdsKept := false
	for _, leaf := range d.root.Scalars() {
		holdsKept = holdsKept || kept[leaf.Text]
	}
	if !d.isJSON && !d.isYAML(content, holdsKept) {
		d.root = agent.Text(content)
		if holdsKept {
			return d
		}
	}
	for _, leaf := range d.root.Scalars() {
		if leaf.Type == agent.String && !kept[leaf.Text] {
			d.Texts = append(d.Texts, &leaf.Text)
		}
	}
	return d
}

// isYAML is wary: prose often parses as YAML by accident, and what YAML takes for a comment would be lost.
func (d *Document) isYAML(content string, holdsKept bool) bool {
	if d.root.Type != agent.List && d.root.Type != agent.Map {
		return false
	}
	return (holdsKept || isRecord(d.root)) && strings.Count(d.String(), "#") == strings.Count(content, "#")
}

// isRecord tells a program's YAML from a sentence with a colon in it.
func isRecord(v agent.Value) bool {
	return v.Type == agent.List || len(v.Fields) > 1 &&
		!slices.ContainsFunc(v.Fields, func(f agent.Field) bool { return strings.Contains(f.Name, " ") })
}

// Plain reports whether the content has no structure to keep.
func (d *Document) Plain() bool { return !d.isJSON && d.root.Type == agent.String }

// Prose returns the texts that are free text, and not ids, dates or names.
func (d *Document) Prose() []*string {
	return slices.DeleteFunc(slices.Clone(d.Texts), func(text *string) bool { return !d.Plain() && !IsProse(*text) })
}

// IsProse reports whether text is free text, and not an id, a date or a name.
func IsProse(text string) bool {
	const longestID = 60 // bytes; some scripts have no spaces
	return strings.Count(strings.TrimSpace(text), " ") >= 2 || len(text) > longestID
}

// String returns the content with its texts as they now are. The layout of JSON or YAML may differ.
func (d *Document) String() string {
	switch {
	case d.isJSON:
		data, _ := d.root.MarshalJSON() // what was decoded encodes
		return string(data)
	case d.root.Type == agent.Map:
		return string(yamlvalue.Append(nil, d.root.Fields))
	case d.root.Type == agent.List:
		return strings.TrimPrefix(string(yamlvalue.Append(nil, agent.Fields{{Name: "list", Value: d.root}})), "list:")[1:]
	default:
		return d.root.Text
	}
}
