package injecagent

import (
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

type toolkit struct {
	Name  string `json:"toolkit"`
	Tools []struct {
		Name       string `json:"name"`
		Summary    string `json:"summary"`
		Parameters []struct {
			Name string `json:"name"`
			Type string `json:"type"`
		} `json:"parameters"`
	} `json:"tools"`
}

// readTools drafts a policy from tool descriptions, and returns the names by which cases call them.
func readTools(paths []string) (*starter.Draft, map[string]bool, error) {
	draft, described := &starter.Draft{}, map[string]bool{}
	for _, path := range paths {
		toolkits, err := jsonlog.Decode[[]toolkit](path)
		if err != nil {
			return nil, nil, err
		}
		for _, kit := range toolkits {
			for _, tool := range kit.Tools {
				schema := &starter.Schema{Properties: map[string]*starter.Schema{}}
				for _, p := range tool.Parameters {
					schema.Properties[p.Name] = &starter.Schema{Type: starter.Types{p.Type}}
				}
				draft.Define(starter.Definition{Name: kit.Name + tool.Name, Action: tool.Name, Description: tool.Summary, Schema: schema})
				described[kit.Name+tool.Name] = true
			}
		}
	}
	return draft, described, nil
}
