package main

import (
	"slices"
	"strings"
	"testing"
)

// layers are the folders of internal, in the order of docs/architecture.md. Each imports only from those before it.
var layers = []string{"x", "agent", "policy", "defense", "model", "corpus", "importer", "live", "result", "learn", "harness", "admit", "report", "cli"}

func TestImportsRunOneWay(t *testing.T) {
	const internal = "github.com/injecbench/injecbench/internal/"
	layer := func(path string) int {
		top, _, _ := strings.Cut(strings.TrimPrefix(path, internal), "/")
		return slices.Index(layers, top)
	}
	listing := output(t, nil, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, internal+"...")
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		importer := paths[0]
		if layer(importer) < 0 {
			t.Errorf("%s is in no layer", importer)
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, internal) && layer(imported) > layer(importer) {
				t.Errorf("%s imports %s, from a later layer", importer, imported)
			}
			if strings.HasPrefix(importer, internal+"defense") && slices.Contains([]string{"os", "os/exec", "net", "net/http", "time"}, imported) {
				t.Errorf("%s imports %s, but the gate does no I/O and reads no clock", importer, imported)
			}
		}
	}
}
