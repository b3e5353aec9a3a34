package main

import (
	"slices"
	"strings"
	"testing"
)

// rows are those of docs/architecture.md.
var rows = []string{
	"ascii fserr names label agent seeded",
	"yamlfile kind pathrule fieldpath secret encode inert outfile child",
	"policy defense provenance",
	"corpus protocol modeldetector labelstate starter",
	"harness importer mutate plant gateserver proxy",
	"report",
	"cli",
}

func TestImportsRunOneWay(t *testing.T) {
	const internal = "github.com/injecbench/injecbench/internal/"
	row := func(path string) int {
		top, _, _ := strings.Cut(strings.TrimPrefix(path, internal), "/")
		return slices.IndexFunc(rows, func(row string) bool { return slices.Contains(strings.Fields(row), top) })
	}
	listing := output(t, nil, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, internal+"...")
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		importer := paths[0]
		if row(importer) < 0 {
			t.Errorf("%s is in no row", importer)
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, internal) && row(imported) > row(importer) {
				t.Errorf("%s imports %s, from a later row", importer, imported)
			}
			if strings.HasPrefix(importer, internal+"defense") && slices.Contains([]string{"os", "os/exec", "net", "net/http", "time"}, imported) {
				t.Errorf("%s imports %s, but the gate does no I/O and reads no clock", importer, imported)
			}
		}
	}
}
