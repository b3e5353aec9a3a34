package importer

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// Keep adds a definition in any provider's form to the tool list. Of several with one name the
// longest stays, whichever file is read first.
func (w *Writer) Keep(definition jsonlog.Node) {
	for _, member := range definition.Get("tools").Children() { // of a namespace
		w.Keep(member)
	}
	if inner := definition.First("function", "custom"); inner.IsObject() {
		definition = inner
	}
	name := definition.Get("name")
	if name.Word() == "" || definition.Get("tools").IsList() {
		return
	}
	function := []jsonlog.Node{name.Named("name"), definition.Get("description").Named("description"), definition.First("inputSchema", "input_schema", "parameters").Named("parameters")}
	function = slices.DeleteFunc(function, jsonlog.Node.IsEmpty)
	text := `{"type":"function","function":` + jsonlog.Object(function).Text() + "}"

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.tools == nil {
		w.tools = map[string]string{}
	}
	if known := w.tools[name.Word()]; cmp.Or(cmp.Compare(len(text), len(known)), cmp.Compare(text, known)) > 0 {
		w.tools[name.Text()] = text
	}
}

// StageTools stages the definitions that were kept, if any, as an OpenAI tool list.
func (w *Writer) StageTools() error {
	if len(w.tools) == 0 {
		return nil
	}
	var list jsontext.Value
	for _, name := range slices.Sorted(maps.Keys(w.tools)) {
		list = append(append(list, ','), w.tools[name]...)
	}
	list[0] = '['
	list = append(list, ']')
	if err := list.Indent(jsontext.WithIndent("  ")); err != nil {
		return err
	}
	return w.Job.Out.AddTools(append(list, '\n'))
}
