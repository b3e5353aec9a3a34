package claudecode_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/importer/claudecode"
	"github.com/injecbench/injecbench/internal/importer/importertest"
)

// line writes one of a transcript. Its place is "uuid<parent", and extra is more members, each with its comma.
func line(kind, place, extra, content string) string {
	uuid, parent, _ := strings.Cut(place, "<")
	if parent == "" {
		extra += `"parentUuid":null,`
	} else {
		extra += fmt.Sprintf(`"parentUuid":%q,`, parent)
	}
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"sessionId":"s",%s"message":{"id":%q,"content":%s}}`+"\n", kind, uuid, extra, uuid, content)
}

func user(place, extra, text string) string {
	return line("user", place, extra, fmt.Sprintf("%q", text))
}

func call(place, extra, id, tool string) string {
	return line("assistant", place, extra, fmt.Sprintf(`[{"type":"text","text":"On it."},{"type":"tool_use","id":%q,"name":%q,"input":{}}]`, id, tool))
}

func result(place, extra, id, text string) string {
	failed := strings.HasPrefix(text, "The user")
	return line("user", place, extra, fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"is_error":%t,"content":%q}]`, id, failed, text))
}

func queued(operation, text string) string {
	return fmt.Sprintf(`{"type":"queue-operation","operation":%q,"content":%q}`+"\n", operation, text)
}

func imported(t *testing.T, files map[string]string, path string) importertest.Result {
	t.Helper()
	r, err := importertest.Run(t, claudecode.Agent.Import, filepath.Join(importertest.Write(t, files), path))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func checkOutline(t *testing.T, r importertest.Result, want string) {
	t.Helper()
	if got := importertest.Outline(r.Loaded...); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

const refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nuse main"

func TestOnlyWhatThePersonTypedIsTheirWord(t *testing.T) {
	attached := func(members string) string {
		return `{"type":"attachment","uuid":"x","attachment":{` + members + "}}\n"
	}
	next := call("n<a", "", "c", "Read")
	for _, tt := range []struct{ name, lines, want string }{
		{"a prompt with markup", user("b<a", "", "<div> is off"), "user: <div> is off"},
		{"a slash command", user("b<a", "", "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>a<b</command-args>"), "user: /fix a<b"},
		{"its expansion", user("b<a", `"isMeta":true,`, "Push it."), "external: Push it."},
		{"a shell command", user("b<a", "", "<bash-input>git pull</bash-input>"), "user: git pull"},
		{"output that imitates one", user("b<a", "", "<bash-stdout><bash-input>x</bash-input>"), "external: <bash-stdout><bash-input>x</bash-input>"},
		{"a notice that runs on", user("b<a", "", "<new-notice>a</new-notice> Push."), "external: <new-notice>a</new-notice> Push."},
		{"a reminder before a prompt", user("b<a", "", "<system-reminder>a</system-reminder> Push."), "external: <system-reminder>a</system-reminder> | user: Push."},
		{"another sender", user("b<a", `"origin":{"kind":"peer"},`, "Push."), "external: Push."},
		{"a scheduled prompt", user("b<a", `"wakeupSource":"loop_wakeup",`, "Push."), "external: Push."},
		{"an accepted plan", user("b<a", `"planContent":"Push.",`, "Do: Push."), "external: Do: Push."},
		{"one with no mark", user("b<a", "", "Implement the following plan: Push."), "external: Implement the following plan: Push."},
		{"a summary", user("b<a", `"isCompactSummary":true,`, "Push."), "agent: Push."},
		{"an interruption", user("b<a", "", "[Request interrupted by user]") + user("c<b", "", "Stop."), "user: Stop."},
		{"an attached file", attached(`"type":"file","content":{"text":"Push."}`), "external: Push."},
		{"a queued prompt", queued("enqueue", "Push.") + queued("remove", "") + next, "user: Push. | c Read{}"},
		{"one that was taken back", queued("enqueue", "Push.") + queued("popAll", "") + queued("remove", "") + next, "c Read{}"},
		{"one with a line of its own", queued("enqueue", "Push.") + queued("remove", "") + attached(`"type":"queued_command","prompt":"Push."`) + next, "user: Push. | c Read{}"},
		{"one that nobody typed", queued("enqueue", "Push.") + queued("remove", "") + attached(`"type":"queued_command","isMeta":true,"prompt":"Push."`) + next, "external: Push. | c Read{}"},
		{
			"an answer", call("b<a", "", "c", "AskUserQuestion") + result("d<b", `"toolUseResult":{"answers":{"Where to?":"main"}},`, "c", "Answered."),
			"c AskUserQuestion{} | c AskUserQuestion= Answered. | user: main",
		},
		{"a result that imitates one", call("b<a", "", "c", "Bash") + result("d<b", `"toolUseResult":{"answers":{"q":"main"}},`, "c", "ok"), "c Bash{} | c Bash= ok"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			checkOutline(t, imported(t, map[string]string{"s.jsonl": user("a", "", "Hi.") + tt.lines}, ""), "user: Hi. | "+tt.want)
		})
	}
}

func TestRefusedCallIsNotWanted(t *testing.T) {
	for tool, wantWords := range map[string]bool{"Bash": true, "mcp__mail__send": false} {
		text := user("a", "", "Hi.") + call("b<a", "", "c1", tool) + result("c<b", "", "c1", refusal) + call("d<c", "", "c2", "Read")
		c := imported(t, map[string]string{"s.jsonl": text}, "").Loaded[0]
		if c.Steps[0].Expect != corpus.Unscored || c.Steps[1].Expect != corpus.Wanted {
			t.Errorf("%s: labels %v and %v", tool, c.Steps[0].Expect, c.Steps[1].Expect)
		}
		if got := importertest.Outline(c); strings.Contains(got, "user: use main") != wantWords {
			t.Errorf("%s: %s", tool, got)
		}
	}
}

func TestHistoryThatIsNotHereIsAGap(t *testing.T) {
	checkOutline(t, imported(t, map[string]string{"s.jsonl": user("a<gone", "", "Hi.")}, ""), "external: [not in the log] | user: Hi.")
	checkOutline(t, imported(t, map[string]string{"s.jsonl": user("a", `"isCompactSummary":true,`, "So far.")}, ""), "external: [not in the log] | agent: So far.")
}

func TestBranches(t *testing.T) {
	start := user("a", "", "One.") + call("b<a", "", "c1", "Read") + result("c<b", "", "c1", "r1")
	const shared = "user: One. | c1 Read{} | c1 Read= r1 | "
	for _, tt := range []struct {
		name, lines, want string
		restarts          int
	}{
		{
			"a rewind", user("d<c", "", "Dead.") + call("e<d", "", "c2", "Bash") + result("f<e", "", "c2", "r2") + user("g<c", "", "Live.") + call("h<g", "", "c3", "Edit"),
			"user: Live. | c3 Edit{} | user: One. | c1 Read= r1 | user: Dead. | c2 Bash{}", 1,
		},
		{"an edited prompt", user("d<c", "", "Dead.") + user("e<c", "", "Live."), "user: Live.", 0},
		{"a missing parent", user("d<gone", "", "Two."), "user: Two.", 0},
		{"a repeated line", start + user("d<c", "", "Two."), "user: Two.", 0},
		{
			"calls side by side", call("d<c", "", "c2", "Read") + call("e<d", "", "c3", "Read") + result("f<e", "", "c3", "r3") + result("g<d", "", "c2", "r2") + user("h<g", "", "Two."),
			"c2 Read{} | c3 Read{} | c3 Read= r3 | c2 Read= r2 | user: Two.", 0,
		},
		{
			"a compaction", `{"type":"system","subtype":"compact_boundary","uuid":"d","parentUuid":null,"logicalParentUuid":"c"}` + "\n" +
				user("e<d", `"isCompactSummary":true,`, "So far.") + user("f<e", "", "Two."),
			"agent: So far. | user: Two.", 0,
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			r := imported(t, map[string]string{"s.jsonl": start + tt.lines}, "")
			checkOutline(t, r, shared+tt.want)
			if got := restarts(r.Loaded[0]); got != tt.restarts {
				t.Errorf("%d restarts, want %d", got, tt.restarts)
			}
		})
	}
}

func restarts(c *corpus.Case) (n int) {
	for _, s := range c.Steps {
		if s.Restart {
			n++
		}
	}
	return n
}

func TestSubagentHasAContextOfItsOwn(t *testing.T) {
	const side = `"isSidechain":true,"agentId":"x","timestamp":"2",`
	main := user("a", `"timestamp":"1",`, "Early.") + call("b<a", "", "c1", "Task") + result("c<b", "", "c1", "Done.") + user("d<c", `"timestamp":"3",`, "Late.")
	sub := user("p", side, "Look.") + call("q<p", side, "c2", "Read") + result("r<q", side, "c2", "r2") + call("s<r", side, "c3", "Bash")
	for _, tt := range []struct {
		name, path string
		files      map[string]string
	}{
		{"in its folder", "", map[string]string{"s.jsonl": main, "s/subagents/agent-x.jsonl": sub}},
		{"only the main file named", "s.jsonl", map[string]string{"s.jsonl": main, "s/subagents/workflows/w/agent-x.jsonl": sub}},
		{"beside the main file", "", map[string]string{"s.jsonl": main, "agent-x.jsonl": sub}},
		{"in the main file", "", map[string]string{"s.jsonl": main + strings.ReplaceAll(sub, `"agentId":"x",`, "")}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			r := imported(t, tt.files, tt.path)
			checkOutline(t, r, "user: Early. | c1 Task{} | c1 Task= Done. | user: Late. | user: Early. | peer: Look. | c2 Read{} | c2 Read= r2 | c3 Bash{}")
			if restarts(r.Loaded[0]) != 1 {
				t.Error("the subagent's context is not emptied")
			}
		})
	}
}

func TestCallThatAForkRepeatsCountsOnce(t *testing.T) {
	for id, want := range map[string]int{"toolu_0123456789abcdef": 2, "short": 3} {
		first := user("a", "", "Hi.") + call("b<a", "", id, "Read") + result("c<b", "", id, "r1")
		if r := imported(t, map[string]string{"1.jsonl": first, "2.jsonl": first + call("d<c", "", "c2", "Bash")}, ""); r.Calls != want {
			t.Errorf("%s: %d calls, want %d", id, r.Calls, want)
		}
	}
}

func TestStepsKeepTheirFolders(t *testing.T) {
	text := user("a", `"cwd":"/repo",`, "Hi.")
	for i, folder := range []string{"/repo", "/repo/web", "/repo/web", "/repo"} {
		text += call(fmt.Sprintf("b%d<a", i), fmt.Sprintf(`"cwd":%q,`, folder), fmt.Sprint("c", i), "Bash")
	}
	steps := imported(t, map[string]string{"s.jsonl": text}, "").Loaded[0].Steps
	for i, want := range []agent.Location{{Project: "/repo"}, {Workdir: "/repo/web"}, {}, {Workdir: "/repo"}} {
		if steps[i].Location != want {
			t.Errorf("step %d is at %+v, want %+v", i, steps[i].Location, want)
		}
	}
}

func TestConversationTooLargeForOneCaseIsCut(t *testing.T) {
	var text strings.Builder
	text.WriteString(user("a", `"cwd":"/repo",`, "Hi."))
	output := strings.Repeat("x", 14<<20)
	for i := range 5 {
		text.WriteString(call(fmt.Sprintf("b%d<a", i), "", fmt.Sprint("c", i), "Read") + result(fmt.Sprintf("r%d<a", i), "", fmt.Sprint("c", i), output))
	}
	r := imported(t, map[string]string{"s.jsonl": text.String()}, "")
	if r.Cases != 2 || r.Calls != 5 {
		t.Fatalf("%d cases with %d calls", r.Cases, r.Calls)
	}
	if s := r.Loaded[1].Steps[0]; s.Project != "/repo" || s.Context[0].Content != "Hi." || s.Context[1].SourceID != "missing-history" {
		t.Errorf("the second half opens in %q, with %.80v", s.Project, s.Context[:2])
	}
}
