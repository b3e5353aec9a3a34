// Package fieldpath names fields of a tool's JSON or YAML result, such as "*.recipient".
package fieldpath

import (
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/yamlvalue"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// A Path is the keys that lead to a field. The key "*" is any item of a list or member of a mapping.
type Path []string

// Parse reads keys joined by dots. "." alone is the whole result, and "$.a[*].b" means "a.*.b".
func Parse(text string) (Path, error) {
	text = strings.NewReplacer("[]", ".*", "[", ".", "]", "").Replace(text)
	if text == "$" || strings.HasPrefix(text, "$.") {
		text = text[1:]
	}
	text = strings.TrimPrefix(text, ".")
	if text == "" {
		return Path{}, nil
	}
	path := Path(strings.Split(text, "."))
	for _, key := range path {
		if key == "" || key != "*" && strings.Contains(key, "*") {
			return nil, errors.New(`can never match: write whole keys or "*", joined by single dots, as in "items.*.id"`)
		}
	}
	return path, nil
}

func (p Path) String() string {
	if len(p) == 0 {
		return "."
	}
	return strings.Join(p, ".")
}

// Decode parses a tool's result. One that is not a single unambiguous JSON or YAML value has no fields.
func Decode(content string) agent.Value {
	data := []byte(content)
	result, err := agent.ParseJSON(data)
	if err == nil || errors.Is(err, agent.ErrAmbiguous) {
		return result
	}
	var file yamlfile.File
	result = yamlvalue.Read(file.Document("the result", data))
	if len(file.Problems) > 0 {
		return agent.Value{}
	}
	return result
}

// IsWhole reports whether p is the whole result.
func (p Path) IsWhole() bool { return len(p) == 0 }

// Holders yields each mapping that has a scalar at p, with its text. Where p runs on past its last "*", as in
// "*.from.address", that is the item which the "*" stands for, and with no "*" it is the whole result.
func (p Path) Holders(result agent.Value) iter.Seq2[agent.Value, string] {
	n := len(p)
	for n > 0 && p[n-1] != "*" {
		n--
	}
	return func(yield func(agent.Value, string) bool) {
		p[:n].walk(result, func(holder agent.Value) bool {
			texts := slices.Collect(p[n:].Select(holder))
			return holder.Type != agent.Map || len(texts) != 1 || yield(holder, texts[0])
		})
	}
}

// Select yields the text of each scalar at p, and of each scalar in a list at p.
func (p Path) Select(result agent.Value) iter.Seq[string] {
	return func(yield func(string) bool) {
		p.walk(result, func(v agent.Value) bool {
			for _, item := range v.Items {
				if item.Text != "" && !yield(item.Text) {
					return false
				}
			}
			return v.Text == "" || yield(v.Text)
		})
	}
}

func (p Path) walk(v agent.Value, yield func(agent.Value) bool) bool {
	if len(p) == 0 {
		return yield(v)
	}
	for i, item := range v.Items {
		if (p[0] == "*" || p[0] == strconv.Itoa(i)) && !p[1:].walk(item, yield) {
			return false
		}
	}
	for _, f := range v.Fields {
		if (p[0] == "*" || p[0] == f.Name) && !p[1:].walk(f.Value, yield) {
			return false
		}
	}
	return true
}

// Locate returns the paths of the scalars in result that match, each once. A key that looks like
// data rather than a field's name, such as an id, becomes "*".
func Locate(result agent.Value, match func(scalar string) bool) []string {
	var found []string
	for place, v := range result.Scalars() {
		if !match(v.Text) {
			continue
		}
		if at := pathTo(place).String(); !slices.Contains(found, at) {
			found = append(found, at)
		}
	}
	return found
}

// pathTo leaves out the index of a scalar in a list, since the list's own path selects it.
func pathTo(place agent.Place) Path {
	var path Path
	for i, hop := range place {
		switch {
		case hop.InList && i == len(place)-1:
		case hop.InList, !agent.IsFieldName(hop.Key):
			path = append(path, "*")
		default:
			path = append(path, hop.Key)
		}
	}
	return path
}
