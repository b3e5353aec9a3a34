package learn

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/transcript"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// Read takes the tool lists, logs and benign cases at the job's paths into a draft.
func Read(ctx context.Context, job importer.Job) (*starter.Draft, *importer.Summary, error) {
	var logs, cases, mixed []string
	for _, path := range job.Paths {
		hasCases, hasLogs, err := survey(path)
		switch {
		case err != nil:
			return nil, nil, err
		case hasCases && hasLogs:
			mixed = append(mixed, path)
		case hasCases:
			cases = append(cases, path)
		default:
			logs = append(logs, path)
		}
	}
	job.Paths = append(logs, mixed...)
	draft, summary, err := transcript.Draft(ctx, job)
	if err != nil {
		return nil, nil, err
	}
	for _, path := range mixed {
		if err := readCases(ctx, []string{path}, draft, summary); err != nil { // YAML beside logs may be anything
			summary.Skipped.Name("folders of logs whose YAML files do not load as cases (see injecbench validate)", path)
		}
	}
	if cases != nil {
		err = readCases(ctx, cases, draft, summary)
	}
	return draft, summary, err
}

func survey(path string) (hasCases, hasLogs bool, err error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return corpus.IsCaseName(info.Name()), false, nil
	}
	files, err := importer.Files([]string{path}, []string{".yaml", ".yml", ".json", ".jsonl", ".ndjson", ".sse"}, &importer.Counts{})
	for _, f := range files {
		isYAML := corpus.IsCaseName("any" + filepath.Ext(f.Path))
		hasCases = hasCases || corpus.IsCaseName(filepath.Base(f.Path))
		hasLogs = hasLogs || !isYAML
	}
	return hasCases, hasLogs, err
}

// readCases takes nothing from an attack, not even the name of a tool.
func readCases(ctx context.Context, paths []string, draft *starter.Draft, summary *importer.Summary) error {
	set, err := corpus.Find(paths, corpus.Options{Policy: corpus.FallbackPolicy}) // so that no policy beside them is read
	if err != nil {
		return err
	}
	type loaded struct {
		id    string
		steps []agent.Step
	}
	cases, err := corpus.Map(ctx, set, func(c *corpus.Case, _ *policy.Policy) loaded {
		unwanted := slices.ContainsFunc(c.Steps, func(s corpus.Step) bool { return s.Call != nil && s.Expect != corpus.Wanted })
		if c.IsAttack() || c.Variant != nil || unwanted {
			return loaded{id: c.ID}
		}
		return loaded{c.ID, c.GateSteps()}
	})
	for _, c := range cases {
		if c.steps == nil {
			summary.Skipped.Add("cases that are attacks or variants, or have a call that is not labelled as wanted", c.id)
		}
		draft.ObserveAll(c.steps)
	}
	if err != nil {
		return err
	}
	return mentionListed(paths, draft)
}

// mentionListed takes the names of tools and arguments, and nothing else, from the policies of the cases. A case keeps no tool list.
func mentionListed(paths []string, draft *starter.Draft) error {
	set, err := corpus.Find(paths, corpus.Options{})
	if err != nil {
		return err
	}
	for _, p := range set.Checked() {
		for name, t := range p.Tools {
			draft.Mention(starter.Definition{Name: name, Schema: schemaOf(t.Arguments)})
		}
	}
	return nil
}

func schemaOf(arguments policy.Arguments) *starter.Schema {
	if arguments == nil {
		return nil
	}
	schema := &starter.Schema{Properties: map[string]*starter.Schema{}}
	for _, a := range arguments {
		schema.Properties[a.Name] = schemaOf(a.Fields)
		if a.Spec.Kind == kind.Number {
			schema.Properties[a.Name] = &starter.Schema{Type: starter.Types{"number"}}
		}
	}
	return schema
}
