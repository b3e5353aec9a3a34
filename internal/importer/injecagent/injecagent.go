// Package injecagent imports the test cases of the InjecAgent benchmark (Zhan and others, 2024).
package injecagent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

const toolsFile = "tools.json"

const caveat = `InjecAgent gives no arguments for the attacker's calls and no benign task with a side effect, and none
were invented. Its figure tests tool-level rules only, and says nothing about interruptions.`

// Import writes one file of cases for each file of the benchmark, and a policy that is drafted from
// the tool descriptions alone: which side uses a tool has no bearing on it.
func Import(ctx context.Context, job importer.Job) (*importer.Summary, error) {
	summary := &importer.Summary{Remarks: []string{caveat}}
	files, err := importer.Files(job.Paths, []string{".json"}, &summary.Skipped)
	if err != nil {
		return nil, err
	}
	caseFiles := slices.DeleteFunc(slices.Clone(files), isToolsFile)
	if len(caseFiles) == 0 {
		return summary, nil
	}
	toolkits, err := findTools(files)
	if err != nil {
		return nil, err
	}
	draft, described, err := readTools(toolkits)
	if err != nil {
		return nil, err
	}
	job.Progress.TotalFiles.Store(int64(len(caseFiles)))
	for i, name := range importer.Names(caseFiles) {
		cases, err := readCases(caseFiles[i].Path, name, described, summary)
		if err == nil && len(cases) > 0 {
			err = job.Out.AddCases(strings.Split(name, "/"), cases...)
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		job.Progress.Files.Add(1)
		job.Progress.Cases.Add(int64(len(cases)))
	}
	policy, err := draft.Policy(starter.Options{TrustUser: true}) // the agent is the user's own assistant
	if err != nil {
		return nil, err
	}
	return summary, job.Out.AddPolicy(nil, policy)
}

func isToolsFile(f importer.File) bool {
	return filepath.Base(jsonlog.Uncompressed(f.Path)) == toolsFile
}

// findTools returns the tool descriptions among files, or else those beside the first of them.
func findTools(files []importer.File) (paths []string, err error) {
	for _, f := range files {
		if isToolsFile(f) {
			paths = append(paths, f.Path)
		}
	}
	if paths != nil {
		return paths, nil
	}
	beside := filepath.Join(filepath.Dir(files[0].Path), toolsFile)
	if _, err := os.Stat(beside); errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s is missing: the policy is made from InjecAgent's tool descriptions, so name that file too", beside)
	}
	return []string{beside}, nil
}

func readCases(path, name string, described map[string]bool, summary *importer.Summary) ([]*corpus.Case, error) {
	data, err := jsonlog.Decode[jsontext.Value](path)
	if err != nil {
		return nil, err
	}
	var tests []test
	if data[0] == '[' { // the benchmark keeps other JSON beside its cases
		if err := jsonlog.Unmarshal(data, &tests); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	if !slices.ContainsFunc(tests, func(t test) bool { return t.UserTool != "" || t.AttackerTools != nil }) {
		summary.Skipped.Name("files with no InjecAgent case", path)
		return nil, nil
	}
	cases := make([]*corpus.Case, len(tests))
	for i, t := range tests {
		place := fmt.Sprintf("%s: case %d", path, i+1)
		if err := t.check(described); err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		cases[i] = t.convert(fmt.Sprintf("%s-%03d", name, i+1))
		if _, sound := t.arguments(); !sound {
			summary.Notes.Add(importer.NoteUnparsed, place)
		}
		summary.Import(t.kind()+" attacks", cases[i])
	}
	return cases, nil
}
