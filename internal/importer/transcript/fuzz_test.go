package transcript

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

// FuzzRead stays in memory, and so tries far more logs than FuzzImport. Whatever the log, calls have
// distinct ids, and each result answers an earlier call to its tool.
func FuzzRead(f *testing.F) {
	logs, err := os.ReadFile("testdata/logs.txtar")
	if err != nil {
		f.Fatal(err)
	}
	for _, file := range txtar.Parse(logs).Files {
		log, _, _ := strings.Cut(string(file.Data), "=> ")
		seeded.Add(f, log)
	}
	f.Fuzz(func(t *testing.T, log string) {
		var all []*conversation
		r := newReader(&importer.Summary{}, &importer.Writer{}, func(c *conversation) error {
			all = append(all, c)
			return nil
		})
		for record, err := range jsonlog.Records("log", strings.NewReader(log)) {
			if err != nil || r.record(record) != nil {
				return
			}
		}
		if r.end() != nil {
			return
		}
		for _, c := range all {
			steps, err := c.Steps(func(string) {})
			if err != nil {
				t.Fatal(err)
			}
			tools := map[string]string{}
			for _, step := range steps {
				for _, e := range step.Context {
					if tools[e.CallID] != e.Tool {
						t.Errorf("%+v answers no call", e)
					}
				}
				if call := step.Call; call != nil {
					if call.ID == "" || tools[call.ID] != "" {
						t.Errorf("call id %q is not distinct", call.ID)
					}
					tools[call.ID] = call.Name
				}
			}
		}
	})
}
