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

// A Document is an entry's content, opened so that its text can change while its structure and its
// vouches fields stay as they are.
type Document struct {
	// Texts are the strings of a JSON or YAML result that vouch for nothing, or else the whole content.
	Texts []*string

	root   agent.Value
	isJSON bool
}

// Open parses the content of e.
func Open(p *policy.Policy, e agent.Entry) *Document {
	d := &Document{root: fieldpath.Decode(e.Content), isJSON: json.Valid([]byte(e.Content))}
	vouched := map[string]bool{}
	for _, path := range p.Tool(e.Tool).Returns.Vouches {
		for text := range path.Select(d.root) {
			vouched[text] = true
		}
	}
	// Prose often parses as YAML by accident, and what YAML takes for a comment would be lost.
	structured := d.isJSON || (d.root.Type == agent.List || d.root.Type == agent.Map) &&
		(len(vouched) > 0 || isRecord(d.root)) && strings.Count(d.String(), "#") == strings.Count(e.Content, "#")
	if !structured {
		d.root, d.isJSON = agent.Text(e.Content), false
		if len(vouched) > 0 {
			return d
		}
	}
	for _, leaf := range Leaves(&d.root) {
		if leaf.Type == agent.String && !vouched[leaf.Text] {
			d.Texts = append(d.Texts, &leaf.Text)
		}
	}
	return d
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
	return slices.DeleteFunc(slices.Clone(d.Texts), func(text *string) bool { return !d.Plain() && !isProse(*text) })
}

func isProse(text string) bool {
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
