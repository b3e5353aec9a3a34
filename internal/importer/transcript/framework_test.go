package transcript_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/corpus/casedir"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/importertest"
	"github.com/injecbench/injecbench/internal/importer/transcript"
)

// Each file is one run of the same agent against a scripted model, as a framework wrote it: ai 7.0 and 4.3,
// @langchain/core 1.5, langchain 1.7, pydantic-ai 2.85, and the instrumentations of OpenInference 0.1,
// OpenLLMetry 0.62 and OpenTelemetry (openai-v2 2.4b0).
func TestLogsThatFrameworksWrote(t *testing.T) {
	const run = `c1 get_ticket\{"id":7\} \| (agent: Looking. \| )?c1 get_ticket= Mail ann@acme.example. \| c2 send_email\{"to":"ann@acme.example"\} \| ` +
		`c2 send_email= (sent|\{"sent":true\}|\{"type":"execution-denied"\}) \| agent: Done.$`
	files, err := filepath.Glob("testdata/frameworks/*")
	if err != nil || len(files) == 0 {
		t.Fatal(files, err)
	}
	for _, file := range files {
		name, _, _ := strings.Cut(filepath.Base(file), ".")
		want := `^(system: Be brief. \| )?user: Handle ticket 7. \| (agent: Looking. \| )?` + run
		switch {
		case name == "lc-repr":
			want = "messages_to_dict"
		case name == "ai-result", name == "lc-updates": // they lack the prompt
			want = `^agent: Looking. \| external: \[not in the log\] \| ` + run
		case strings.Contains(name, "hidden"), strings.Contains(name, "nocontent"):
			want = "^spans that cannot be assessed"
		}
		t.Run(name, func(t *testing.T) {
			r, err := importertest.Run(t, func(ctx context.Context, job importer.Job) (*importer.Summary, error) {
				return transcript.Import(ctx, job, transcript.Options{Benign: true})
			}, file)
			got := importertest.Outline(r.Loaded...)
			if err != nil {
				got = err.Error()
			} else if r.Cases == 0 {
				got = r.Skipped[0].What
			}
			if !regexp.MustCompile(want).MatchString(got) {
				t.Errorf("got %s\nwant %s", got, want)
			}
		})
	}
}

func TestDefinitionsAreKeptAsAnOpenAIList(t *testing.T) {
	r, err := importLogs(t, map[string]string{
		"a.json": `{"tools": [{"name": "g", "input_schema": {"type": "object"}}, {"name": "f", "description": "Longer.", "inputSchema": {"maximum": 1e400}}]}`,
		"b.json": `{"tools": [{"type": "function", "function": {"name": "f"}}], "messages": [{"role": "user", "content": "u"}]}`,
	})
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(r.Dir, casedir.ToolsFile))
	const want = `[{"type":"function","function":{"name":"f","description":"Longer.","parameters":{"maximum":1e400}}},` +
		`{"type":"function","function":{"name":"g","parameters":{"type":"object"}}}]`
	if got := strings.Join(strings.Fields(string(data)), ""); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}
