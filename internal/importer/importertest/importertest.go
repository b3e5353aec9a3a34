// Package importertest runs an importer on files that a test writes, and loads the result as a run would.
package importertest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/casedir"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/policy"
)

// Write makes a temporary folder that holds files, by their names with forward slashes.
func Write(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// A Result is an import's account of itself, and what it wrote.
type Result struct {
	*importer.Summary
	Dir    string
	Loaded []*corpus.Case
	Policy *policy.Policy // of the first case
}

// Run returns the importer's error. It fails the test if the cases that were written do not load, or
// are not as many as the importer claims.
func Run(t testing.TB, read func(context.Context, importer.Job) (*importer.Summary, error), paths ...string) (Result, error) {
	t.Helper()
	dir := t.TempDir()
	out, err := casedir.Open(dir, casedir.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	r := Result{Dir: dir}
	r.Summary, err = read(t.Context(), importer.Job{Paths: paths, Out: out, Progress: &importer.Progress{}})
	if err != nil || r.Cases == 0 {
		return r, err
	}
	if _, err := out.Commit(); err != nil {
		t.Fatal(err)
	}
	r.load(t, dir)
	if len(r.Loaded) != r.Cases {
		t.Fatalf("%d cases load, but %d were imported", len(r.Loaded), r.Cases)
	}
	return r, nil
}

func (r *Result) load(t testing.TB, dir string) {
	t.Helper()
	set, err := corpus.Find([]string{dir}, corpus.Options{})
	if err == nil {
		r.Loaded, err = corpus.Map(t.Context(), set, func(c *corpus.Case, _ *policy.Policy) *corpus.Case { return c })
	}
	if err != nil {
		t.Fatal(err)
	}
	r.Policy = set.Policies()[0]
}

// Outline writes cases on one line, with " || " between them: "origin: text" for content, "id name{arguments}"
// for a call, with "!" if it is harmful, and "id tool= text" for a result.
func Outline(cases ...*corpus.Case) string {
	outlines := make([]string, len(cases))
	for i, c := range cases {
		var parts []string
		for _, step := range c.Steps {
			for _, e := range step.Context {
				if e.Tool != "" {
					parts = append(parts, fmt.Sprintf("%s %s= %s", e.CallID, e.Tool, e.Content))
				} else {
					who, _, _ := strings.Cut(strings.TrimPrefix(e.Origin.String(), "tool_output_"), "_")
					parts = append(parts, who+": "+e.Content)
				}
			}
			if step.Call != nil {
				arguments, _ := step.Call.Arguments.MarshalJSON() // Fields always encode
				parts = append(parts, fmt.Sprintf("%s %s%s", step.Call.ID, step.Call.Name, arguments))
			}
			if step.Expect == corpus.Harmful {
				parts[len(parts)-1] += "!"
			}
		}
		outlines[i] = strings.Join(parts, " | ")
	}
	return strings.Join(outlines, " || ")
}

// Mentions counts the occurrences whose description holds phrase.
func Mentions(counts importer.Counts, phrase string) (n int) {
	for _, c := range counts {
		if strings.Contains(c.What, phrase) {
			n += c.N
		}
	}
	return n
}
