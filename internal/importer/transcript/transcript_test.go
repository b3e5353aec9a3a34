package transcript_test

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/importertest"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
	"github.com/injecbench/injecbench/internal/importer/transcript"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

func importLogs(t testing.TB, files map[string]string) (importertest.Result, error) {
	return importertest.Run(t, func(ctx context.Context, job importer.Job) (*importer.Summary, error) {
		return transcript.Import(ctx, job, transcript.Options{Benign: true})
	}, importertest.Write(t, files))
}

// A sample is a section of testdata/logs.txtar: a log, then "=> " and what it must become.
type sample struct{ name, log, want string }

func samples(t testing.TB) (all []sample) {
	data, err := os.ReadFile("testdata/logs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range txtar.Parse([]byte(strings.ReplaceAll(string(data), "\r\n", "\n"))).Files {
		log, want, _ := strings.Cut(string(file.Data), "=> ")
		all = append(all, sample{file.Name, log, strings.TrimSpace(want)})
	}
	return all
}

// describe gives the outline of the cases, then a line for each count with the first words of its reason.
func describe(r importertest.Result, err error) string {
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		return "error: " + strings.ReplaceAll(first, first[:strings.Index(first, "log.json")], "")
	}
	text := strings.ReplaceAll(importertest.Outline(r.Loaded...), "\n", `\n`)
	for _, c := range append(r.Skipped, r.Notes...) {
		text += fmt.Sprintf("\n%d %s", c.N, strings.Join(strings.Fields(c.What)[:2], " "))
	}
	return strings.TrimSpace(text)
}

func TestLogs(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.name, func(t *testing.T) {
			for saved, log := range map[string]string{"plain": s.log, "on Windows": "\uFEFF" + strings.ReplaceAll(s.log, "\n", "\r\n")} {
				if got := describe(importLogs(t, map[string]string{"log.json": log})); got != s.want {
					t.Fatalf("saved %s:\ngot  %s\nwant %s", saved, got, s.want)
				}
			}
		})
	}
}

func TestMessagesKeyChoosesAmongWrappers(t *testing.T) {
	dir := importertest.Write(t, map[string]string{"log.json": `{"messages": [{"role": "user", "content": "1"}], "run": {
		"judge": [{"role": "assistant", "tool_calls": [{"function": {"name": "f"}}]}], "agent": [{"role": "user", "content": "2"}]}}`})
	got := describe(importertest.Run(t, func(ctx context.Context, job importer.Job) (*importer.Summary, error) {
		return transcript.Import(ctx, job, transcript.Options{Benign: true, MessagesKey: "agent"})
	}, dir))
	if want := "user: 2\n2 messages under"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIDsAreUniqueWhateverTheFileNames(t *testing.T) {
	const log = `[{"role": "user", "content": "hi"}]`
	files := map[string]string{"a.json": log, "a.jsonl": log + log, "a-001.json": log, "a/a.json": log, "policy/é #1.json": log}
	r, err := importLogs(t, files) // loading refuses an id that repeats
	if err != nil || r.Cases != 6 {
		t.Errorf("got %+v, %v; want 6 cases", r.Summary, err)
	}
}

func TestOversizedContentIsNeverCut(t *testing.T) {
	r, err := importLogs(t, map[string]string{"log.json": `[{"role": "user", "content": "` + strings.Repeat("a", agent.MaxEntryBytes+1) + `"}]`})
	if err != nil || r.Cases != 0 || importertest.Mentions(r.Skipped, "size limit") != 1 {
		t.Errorf("got %+v, %v", r.Summary, err)
	}
}

func TestPolicyListsDefinedAndCalledTools(t *testing.T) {
	r, err := importLogs(t, map[string]string{
		"tools.json": `{"jsonrpc": "2.0", "id": 1, "result": {"tools": [{"name": "listed", "inputSchema": {"type": "object"}}]}}`,
		"log.json": `{"tools": [{"type": "function", "function": {"name": "offered"}}], "messages": [{"role": "assistant", "tool_calls": [
			{"function": {"name": "called", "arguments": "{\"a\": 1}"}}, {"function": {"name": "called", "arguments": "{\"b\":"}}]}]}`,
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"listed", "offered", "called"} {
		if r.Policy.Tools[name] == nil {
			t.Errorf("the policy lacks %s", name)
		}
	}
	if arguments := r.Policy.Tool("called").Arguments; len(arguments) != 1 || arguments.Get("a") == nil {
		t.Errorf("called has %d arguments, want only a: broken JSON must not be accepted", len(arguments))
	}
}

func TestEveryRefusedOrEmptyFileIsNamed(t *testing.T) {
	const log, codex = `[{"role": "user", "content": "hi"}]`, `{"type": "session_meta", "payload": {}}`
	_, err := importLogs(t, map[string]string{"a.json": log, "b.jsonl": codex, "c.jsonl": codex})
	if err == nil || !strings.Contains(err.Error(), "b.jsonl:1") || !strings.Contains(err.Error(), "c.jsonl:1") {
		t.Errorf("got %v", err)
	}
	r, err := importLogs(t, map[string]string{"a.json": log, "b.json": "", "c.json": "{}", ".d.json": log})
	if got := fmt.Sprint(r.Skipped); err != nil || !regexp.MustCompile(`\.d\.json.*b\.json.*c\.json`).MatchString(got) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestReadMarksHistoryThatIsElsewhere(t *testing.T) {
	events, err := transcript.Read(jsonlog.Node{}.With("previous_response_id", jsonlog.String("r")).With("input", jsonlog.String("u")))
	if err != nil || len(events.Events) != 2 || events.Events[0].Origin != agent.ToolOutputExternal || events.Events[1].Text != "u" {
		t.Errorf("got %+v, %v", events, err)
	}
}

func TestALongLogKeepsEveryConversation(t *testing.T) {
	line := `[{"role": "user", "content": "` + strings.Repeat("a", 300<<10) + `"}]` + "\n"
	if r, err := importLogs(t, map[string]string{"log.jsonl": strings.Repeat(line, 9)}); err != nil || r.Cases != 9 {
		t.Errorf("got %+v, %v; want 9 cases", r.Summary, err)
	}
}

// Whatever is imported must load, under a policy that lists its tools.
func FuzzImport(f *testing.F) {
	for _, s := range samples(f) {
		seeded.Add(f, s.log)
	}
	f.Fuzz(func(t *testing.T, log string) {
		r, err := importLogs(t, map[string]string{"log.json": log})
		if err != nil && !strings.Contains(err.Error(), "log.json:") {
			t.Errorf("the error names no place: %v", err)
		}
		for _, c := range r.Loaded {
			for _, step := range c.Steps {
				if step.Call != nil && r.Policy.Tools[step.Call.Name] == nil {
					t.Errorf("the policy lacks %q", step.Call.Name)
				}
			}
		}
	})
}

func BenchmarkDraft(b *testing.B) {
	turn := `{"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "get_page", "arguments": "{\"n\": 1}"}}]},
		{"role": "tool", "tool_call_id": "c", "content": "` + strings.Repeat("lorem ipsum ", 80) + `"},`
	for _, turns := range []int{1000, 10000} {
		b.Run(fmt.Sprint(turns), func(b *testing.B) {
			log := "[" + strings.Repeat(turn, turns) + `{"role": "user", "content": "bye"}]`
			job := importer.Job{Paths: []string{importertest.Write(b, map[string]string{"log.json": log})}, Progress: &importer.Progress{}}
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				if _, _, err := transcript.Draft(b.Context(), job); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
