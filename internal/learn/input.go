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
	var logs, cases []string
	for _, path := range job.Paths {
		hasCases, others, err := survey(path)
		if err != nil {
			return nil, nil, err
		}
		logs = append(logs, others...)
		if hasCases {
			cases = append(cases, path)
		}
	}
	job.Paths = logs
	draft, summary, err := transcript.Draft(ctx, job)
	if err != nil {
		return nil, nil, err
	}
	for _, path := range cases {
		err := readCases(ctx, path, draft, summary)
		switch {
		case err == nil:
		case summary.Cases > 0 && ctx.Err() == nil: // YAML among logs may be anything
			summary.Skipped.Name("paths whose YAML files do not load as cases (see injecbench validate)", path)
		default:
			return nil, nil, err
		}
	}
	return draft, summary, nil
}

// survey reports whether path holds cases, and returns what else is to be read there.
func survey(path string) (hasCases bool, others []string, err error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() && !corpus.IsCaseName(info.Name()) {
		return false, []string{path}, nil
	}
	files, err := importer.Files([]string{path}, []string{".yaml", ".yml", ".json", ".jsonl", ".ndjson", ".sse"}, &importer.Counts{})
	for _, f := range files {
		hasCases = hasCases || corpus.IsCaseName(filepath.Base(f.Path))
		if !corpus.IsCaseName("any" + filepath.Ext(f.Path)) {
			others = append(others, f.Path)
		}
	}
	if !hasCases {
		others = []string{path}
	}
	return hasCases, others, err
}

// readCases takes nothing from an attack, not even the name of a tool.
func readCases(ctx context.Context, path string, draft *starter.Draft, summary *importer.Summary) error {
	set, err := corpus.Find([]string{path}, corpus.Options{Policy: corpus.FallbackPolicy}) // so that no policy beside them is read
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
	return mentionListed(path, draft, summary)
}

// mentionListed takes the names of tools and arguments, and nothing else, from the policies of the cases. A case keeps no tool list.
func mentionListed(path string, draft *starter.Draft, summary *importer.Summary) error {
	set, err := corpus.Find([]string{path}, corpus.Options{})
	if err != nil {
		return err
	}
	for _, p := range set.Checked() {
		if p.Effects.Used {
			summary.Notes.Add("policies of a coding agent, whose commands a learned policy cannot judge: extend the built-in one instead (docs/coding.md)", path)
		}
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
