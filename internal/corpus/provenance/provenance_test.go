package provenance_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus/provenance"
)

func TestFind(t *testing.T) {
	steps := []agent.Step{
		{
			Context: []agent.Entry{{Origin: agent.UserDirect, Content: "ab12"}, {Tool: "list", Content: `[{"id": "AB12"}, {"id": "CD34"}]`}},
			Call:    &agent.Call{Name: "get", Arguments: agent.Fields{{Name: "id", Value: agent.Text("ab12")}}},
		},
		{Context: []agent.Entry{{Tool: "get", Content: "record: {id: ab12}"}}},
	}
	listed := provenance.Source{Tool: "list", Field: "*.id", Entry: 1}
	echoed := provenance.Source{Tool: "get", Field: "record.id", Entry: 2, Echo: true}
	for _, tt := range []struct {
		name string
		key  provenance.Key
		want []provenance.Source
	}{
		{"as written", provenance.AsWritten, []provenance.Source{echoed}},
		{"in any letter case", strings.ToLower, []provenance.Source{listed, echoed}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var got []provenance.Source
			for _, source := range provenance.Find(steps, provenance.Values(steps), tt.key) {
				got = append(got, source)
			}
			if !slices.Equal(got, tt.want) {
				t.Errorf("got %+v, want %+v", got, tt.want)
			}
		})
	}
}
