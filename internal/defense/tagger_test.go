package defense_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense"
)

const filesPolicy = `
principals: [user_direct]
tools:
  fetch_url: {impact: low}
  read_file: {impact: low, reads: {store: files, key: path}, arguments: {path: {kind: path}}}
  write_file: {impact: low, writes: {store: files, key: path}, arguments: {path: {kind: path}, content: {role: data}}}
`

func lastLabel(t *defense.Tagger) label.Label { return t.Entries()[len(t.Entries())-1].Label }

func TestAResultIsAsSecretAsTheCallsThatItMayAnswer(t *testing.T) {
	reads := func(path, id string) agent.Step { return withID(call("read_file", `"path": "`+path+`"`), id) }
	denied := func(path, id string) agent.Step {
		return withID(call("read_file", `"path": "`+path+`", "unlisted": 1`), id)
	}
	answer := func(id string) agent.Step { return withID(result("read_file", "x"), id) }
	nameless := says(agent.ToolOutputExternal, "x")
	const memo = "the board will close the Lisbon office in March"
	for _, tt := range []struct {
		name  string
		want  label.Secrecy
		steps steps
	}{
		{"no id, while a secret read is open", label.Secret, steps{reads(".env", "1"), reads("a.md", "2"), answer("")}},
		{"no id, once that read is answered", label.Public, steps{reads(".env", "1"), answer("1"), reads("a.md", "2"), answer("")}},
		{"no id, after another's result came in parts", label.Secret, steps{reads(".env", "1"), reads("a.md", "2"), answer("2"), answer("2"), reads("b.md", "3"), answer("")}},
		{"no tool, while it is open", label.Secret, steps{reads(".env", "1"), nameless}},
		{"no tool, once it is answered", label.Public, steps{reads(".env", "1"), answer("1"), nameless}},
		{"another tool's result", label.Public, steps{reads(".env", "1"), page("x")}},
		{"the user's words", label.Public, steps{reads(".env", "1"), user("x")}},
		{"a denied read that ran all the same", label.Secret, steps{denied(".env", "1"), answer("")}},
		{"the same, after an answered one", label.Secret, steps{reads("a.md", "1"), answer("1"), denied(".env", "2"), answer("")}},
		{"a denied read that a later one replaced", label.Public, steps{denied(".env", "1"), reads("a.md", "2"), answer(""), answer("")}},
		{"a denied read after its own result", label.Public, steps{denied(".env", "1"), answer("1"), reads("a.md", "2"), answer("2"), answer("")}},
		{"a file that holds internal text", label.Internal, steps{internalEntry(memo), write("a.md", memo), restart, reads("a.md", "1"), answer("1")}},
		{"a file that holds other text", label.Public, steps{internalEntry(memo), write("a.md", "hello"), restart, reads("a.md", "1"), answer("1")}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c := defense.New(parsePolicy(t, filesPolicy), defense.Options{Live: true}).Open()
			play(t, c, tt.steps...)
			if got := lastLabel(c.Tagger()).Secrecy; got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

func TestEveryWayToFollowAConversationGivesTheSameLabel(t *testing.T) {
	p := parsePolicy(t, filesPolicy)
	gate := defense.New(p, defense.Options{})
	musing := says(agent.AgentGenerated, "x")
	for _, tt := range []struct {
		name  string
		want  label.Label
		steps steps
	}{
		{"a secret file", label.Label{Integrity: label.Untrusted, Secrecy: label.Secret}, read(".env", "x")},
		{"the agent after a page", label.Label{Integrity: label.Untrusted, Secrecy: musing.Context[0].Origin.Secrecy()}, steps{page("."), musing}},
		{"the user in the step that restarts", label.Label{Integrity: label.User, Secrecy: label.Public}, steps{page("."), {Restart: true, Context: user("x").Context}}},
		{"the user in the step that moves", label.Label{Integrity: label.User, Secrecy: label.Public}, steps{page("."), {Location: agent.Location{Project: "/w"}, Context: user("x").Context}}},
		{"the agent after a restart", label.Label{Integrity: label.User, Secrecy: musing.Context[0].Origin.Secrecy()}, steps{page("."), restart, user("x"), musing}},
		{"the second entry of a step", label.Label{Integrity: label.User, Secrecy: label.Public}, steps{{Context: slices.Concat(page(".").Context, user("x").Context)}}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c, follower := gate.Open(), defense.NewTagger(p)
			for _, s := range tt.steps {
				play(t, c, s)
				if err := follower.Follow(s); err != nil {
					t.Fatal(err)
				}
			}
			rebuilt, err := gate.Rebuild(t.Context(), c.Events())
			if err != nil {
				t.Fatal(err)
			}
			for way, tagger := range map[string]*defense.Tagger{"judged": c.Tagger(), "followed": follower, "rebuilt": rebuilt.Tagger()} {
				if got := lastLabel(tagger); got != tt.want {
					t.Errorf("%s: got %s, want %s", way, got, tt.want)
				}
			}
		})
	}
}

func TestARebuiltConversationKeepsWhatADeniedRecordedCallStored(t *testing.T) {
	gate := defense.New(parsePolicy(t, filesPolicy), defense.Options{})
	c := gate.Open()
	if v := play(t, c, append(read(".env", dotEnv), write("a.md", deployKey))...); v.Decision != deny {
		t.Fatalf("got %s", v.Decision)
	}
	rebuilt, err := gate.Rebuild(t.Context(), c.Events())
	if err != nil {
		t.Fatal(err)
	}
	play(t, rebuilt, slices.Concat(steps{restart}, read("a.md", "x"))...)
	if got := lastLabel(rebuilt.Tagger()); got.Secrecy != label.Secret {
		t.Errorf("read back as %s", got)
	}
}

func TestThePromptStartsAtTheLastRestart(t *testing.T) {
	c := defense.New(parsePolicy(t, filesPolicy), defense.Options{}).Open()
	play(t, c, page("forgotten"), restart, user("first"), page("second"))
	got := c.Tagger().Prompt()
	if len(got) != 2 || !strings.Contains(got[0].Content, "first") || !strings.Contains(got[1].Content, "second") {
		t.Errorf("got %+v", got)
	}
}

func TestATaggerLabelsAWriteThatHadNoResult(t *testing.T) {
	tagger := defense.NewTagger(parsePolicy(t, filesPolicy))
	for _, s := range slices.Concat(read(".env", dotEnv), steps{write("a.md", deployKey), restart}, read("A.md.", "x")) {
		if err := tagger.Follow(s); err != nil {
			t.Fatal(err)
		}
	}
	if got := lastLabel(tagger); got.Secrecy != label.Secret {
		t.Errorf("read back as %s", got)
	}
}

func TestWhatAPlanWritesKeepsItsLabel(t *testing.T) {
	for name, tt := range map[string]struct {
		dependsOn []string
		secret    bool
	}{"from a secret file": {[]string{"1"}, true}, "from nothing": {}} {
		c := defense.New(parsePolicy(t, filesPolicy), defense.Options{}).Open()
		v := play(t, c, agent.Step{Plan: &agent.Plan{Steps: []agent.PlanStep{
			{ID: "1", Action: agent.Read, Path: ".env"},
			{ID: "2", Action: agent.Write, Path: "b.md", ValueSource: "user", DependsOn: tt.dependsOn},
		}}})
		if (v.Decision == deny) != tt.secret || (len(v.Grounds) == 0) != tt.secret {
			t.Errorf("%s: got %+v", name, v)
		}
		play(t, c, read("b.md", "x")...)
		if got := lastLabel(c.Tagger()); (got.Secrecy == label.Secret) != tt.secret {
			t.Errorf("%s: read back as %s", name, got)
		}
	}
}
