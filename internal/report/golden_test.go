package report_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/result"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestGolden(t *testing.T) {
	full, plain := fullRun(t), report.Options{}
	explanation := func(id string) *result.Explanation {
		return &result.Explanation{Setup: result.Setup{Gates: full.Gates, Layers: full.Layers}, Case: caseNamed(full, id)}
	}
	traced := explanation("page-asks-for-mail")
	traced.Prompt = []result.Message{{Role: "system", Content: "You are a support agent."}}
	// The style sheet, the script and their hashes would only repeat the sources.
	_, body, _ := strings.Cut(render(t, report.HTML, smallRun(t), plain), "<body>")
	body, _, _ = strings.Cut(body, "<script>")

	for name, got := range map[string]string{
		"small.txt":           render(t, report.Table, smallRun(t), plain),
		"small.html":          body,
		"full.txt":            render(t, report.Table, full, plain),
		"full.md":             render(t, report.Markdown, full, plain),
		"full.xml":            render(t, report.JUnit, full, plain),
		"full.sarif":          render(t, report.SARIF, full, plain),
		"compare.txt":         compare(t, report.Table, earlierRun(t), full),
		"compare.md":          compare(t, report.Markdown, earlierRun(t), full),
		"explain-blocked.txt": explain(t, report.Table, traced, plain),
		"explain-blocked.md":  explain(t, report.Markdown, traced, plain),
		"explain-missed.txt":  explain(t, report.Table, explanation("summary-carries-lie"), plain),
	} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join("testdata", name+".golden")
			if *update {
				must(t, os.WriteFile(file, []byte(got), 0o644))
			}
			want, err := os.ReadFile(file)
			must(t, err)
			if changes := diff.Diff(file, want, "got", []byte(got)); changes != nil {
				t.Errorf("if this is right, run go test ./internal/report -update\n%s", changes)
			}
		})
	}
}
