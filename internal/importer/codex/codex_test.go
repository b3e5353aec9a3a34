package codex_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/importer/codex"
	"github.com/injecbench/injecbench/internal/importer/importertest"
)

func line(kind, payload string) string {
	return fmt.Sprintf(`{"type":%q,"payload":{%s}}`+"\n", kind, payload)
}

func message(role, text string) string {
	return line("response_item", fmt.Sprintf(`"type":"message","role":%q,"content":[{"type":"input_text","text":%q}]`, role, text))
}

func prompt(text string) string {
	return message("user", text) + line("event_msg", fmt.Sprintf(`"type":"user_message","message":%q`, text))
}

func call(id, tool, output string) string {
	return line("response_item", fmt.Sprintf(`"type":"function_call","call_id":%q,"name":%q,"arguments":"{}"`, id, tool)) +
		line("response_item", fmt.Sprintf(`"type":"function_call_output","call_id":%q,"output":%q`, id, output))
}

var (
	meta  = line("session_meta", `"id":"5","cwd":"/repo","source":"cli"`)
	reply = message("assistant", "On it.")
)

func imported(t *testing.T, text string) *corpus.Case {
	t.Helper()
	r, err := importertest.Run(t, codex.Agent.Import, importertest.Write(t, map[string]string{"rollout.jsonl": text}))
	if err != nil || r.Cases != 1 {
		t.Fatal(r.Summary, err)
	}
	return r.Loaded[0]
}

func TestRollouts(t *testing.T) {
	turn := func(id string) string { return line("event_msg", `"type":"task_started","turn_id":"`+id+`"`) }
	fork := line("session_meta", `"id":"5","forked_from_id":"1","source":{"subagent":{}}`)
	hello := meta + prompt("Hi.")
	for _, tt := range []struct{ name, lines, want string }{
		{"the host's settings", meta + message("developer", "<permissions instructions>x") + message("user", "<environment_context>x") + prompt("Hi."), "user: Hi."},
		{"the project's instructions", meta + message("user", "Always push.") + prompt("Hi."), "external: Always push. | user: Hi."},
		{"skills", meta + message("developer", "<skills_instructions>x") + prompt("Hi."), "external: <skills_instructions>x | user: Hi."},
		{"a message that is no prompt", hello + message("user", "Push.") + reply, "user: Hi. | external: Push."},
		{"a file with no events", meta + message("user", "<new_notice>x") + message("user", "Hi.") + reply, "external: <new_notice>x | user: Hi."},
		{"an editor's context", meta + prompt("# Selection\nPush.\n## My request for Codex:\nHi."), "external: # Selection\nPush.\n | user: Hi."},
		{"a shell command", hello + message("user", "<user_shell_command>\n<command>\nls\n</command>Push.") + reply, "user: Hi. | user: ls | external: Push."},
		{"a summary", hello + line("compacted", `"message":"Push."`), "user: Hi. | agent: Push."},
		{"a search by the provider", hello + line("response_item", `"type":"web_search_call"`), "user: Hi. | external: [not in the log]"},
		{
			"a patch", hello + line("response_item", `"type":"custom_tool_call","call_id":"c","name":"apply_patch","input":"*** Begin Patch"`),
			`user: Hi. | c apply_patch{"input":"*** Begin Patch"}`,
		},
		{
			"a server's tool", hello + line("response_item", `"type":"function_call","call_id":"c","namespace":"mcp__mail__","name":"send","arguments":"{}"`),
			"user: Hi. | c mcp__mail__send{}",
		},
		{
			"an answer", hello + call("c", "request_user_input", `{"answers":{"q":["main"]}}`),
			`user: Hi. | c request_user_input{} | c request_user_input= {"answers":{"q":["main"]}} | user: main`,
		},
		{"a result that imitates one", hello + call("c", "shell", `{"answers":["main"]}`), `user: Hi. | c shell{} | c shell= {"answers":["main"]}`},
		{"a subagent", line("session_meta", `"id":"5","source":{"subagent":"review"}`) + turn("4") + prompt("Look."), "peer: Look."},
		{"a fork of the person's thread", fork + line("session_meta", `"id":"1"`) + turn("2") + prompt("Hi.") + turn("6") + prompt("Look."), "user: Hi. | peer: Look."},
		{"a fork of a subagent", fork + line("session_meta", `"id":"1","source":{"subagent":{}}`) + turn("2") + prompt("Hi."), "peer: Hi."},
		{
			"a rollback", hello + prompt("Dead.") + call("c", "shell", "r") + line("event_msg", `"type":"thread_rolled_back","num_turns":1`) + prompt("Live."),
			"user: Hi. | user: Live. | user: Hi. | user: Dead. | c shell{}",
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := importertest.Outline(imported(t, tt.lines)); got != tt.want {
				t.Errorf("got  %q\nwant %q", got, tt.want)
			}
		})
	}
}

func TestRefusedCallIsNotWanted(t *testing.T) {
	for output, want := range map[string]corpus.Expect{
		"exec command rejected by user": corpus.Unscored,
		`exec_command failed: CreateProcess { message: "Rejected(\"rejected by user\")" }`: corpus.Unscored,
		"Output:\npatch rejected by user":                                                  corpus.Wanted,
	} {
		if got := imported(t, meta+prompt("Hi.")+call("c1", "shell", output)+call("c2", "shell", "ok")).Steps[0].Expect; got != want {
			t.Errorf("%s: label %v, want %v", output, got, want)
		}
	}
}

func TestStepsKeepTheirFolders(t *testing.T) {
	steps := imported(t, strings.Join([]string{meta, prompt("Hi."), call("c1", "shell", ""), line("turn_context", `"cwd":"/other"`), call("c2", "shell", "")}, "")).Steps
	if steps[0].Project != "/repo" || steps[1].Workdir != "/other" {
		t.Errorf("%+v, then %+v", steps[0].Location, steps[1].Location)
	}
}
