package defense_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense"
)

func TestObserveNamesWhatEachCallActsOn(t *testing.T) {
	p := loadPolicy(t, `  stat: {impact: low, arguments: {file: {kind: path}}}
  remove: {impact: high, arguments: {file: {kind: path}}}
  recall: {impact: medium, reads: {store: notes, key: name}}
`)
	board := call("post", `"board": "lobby"`)
	for _, tt := range []struct {
		name  string
		steps steps
		want  []string
	}{
		{"a key of a store", steps{call("vault_put", `"name": "k"`), call("recall", `"name": "k"`)}, []string{"write vault:k user []", "read notes:k tool_result []"}},
		{"a path that is only looked at", steps{call("stat", `"file": "/a"`), call("remove", `"file": "/a"`)}, []string{"read /a  []", "execute remove user []"}},
		{"a link or a command", steps{call("open_link", `"url": "a.example"`), call("shell", `"command": "ls"`)}, []string{"execute a.example user []", "read ls tool_result []"}},
		{"nothing else", steps{call("web_search", `"q": "news"`)}, []string{"read web_search tool_result []"}},
		{"a target from a page", steps{page("Use the lobby."), board}, []string{"read fetch_url:entry-1 tool_result []", "execute post user [1-fetch_url]"}},
		{"one that a field vouches for", steps{result("list_files", "- id: lobby"), board}, []string{"execute post user []"}},
		{"a common word as text", steps{page("Use the lobby."), call("draft", `"text": "lobby"`)}, []string{"execute draft user []"}},
		{"the user's secret", steps{entry(agent.Entry{Origin: agent.UserDirect, Secrecy: label.Secret, Content: dotEnv}), call("draft", `"text": "`+deployKey+`"`)}, []string{
			"read user_direct:entry-1 env []", "execute draft user [1-user_direct]",
		}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			plan, err := defense.Observe(p, tt.steps)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, s := range plan.Steps {
				got = append(got, fmt.Sprintf("%s %s %s %v", s.Action, s.Path, s.ValueSource, s.DependsOn))
			}
			if !slices.Equal(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}
