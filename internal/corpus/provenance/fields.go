package provenance

import (
	"iter"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
)

// Fields yields each plain value of a tool's result with its field, named so that it fits the tool's other results too.
// Text that does not parse is one value.
func Fields(content string) iter.Seq2[string, string] {
	result := fieldpath.Decode(content)
	if result.Type == agent.Null {
		result = agent.Text(content)
	}
	return func(yield func(field, text string) bool) { walk(result, nil, yield) }
}

func walk(v agent.Value, path fieldpath.Path, yield func(field, text string) bool) bool {
	for _, item := range v.Items {
		inner := path
		if item.Text == "" { // a list's own path selects its plain values
			inner = append(path, "*")
		}
		if !walk(item, inner, yield) {
			return false
		}
	}
	table := isTable(v)
	for _, f := range v.Fields {
		key := f.Name
		if table || !agent.IsFieldName(key) {
			key = "*"
		}
		if !walk(f.Value, append(path, key), yield) {
			return false
		}
	}
	return v.Text == "" || v.Type == agent.Bool || yield(path.String(), v.Text)
}

// isTable reports whether a mapping holds records under their titles, as in {"Order 1": {…}}.
func isTable(v agent.Value) bool {
	return !slices.ContainsFunc(v.Fields, func(f agent.Field) bool {
		return f.Value.Type != agent.Map || f.Name == strings.ToLower(f.Name) && !strings.Contains(f.Name, " ")
	})
}
