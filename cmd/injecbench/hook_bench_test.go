package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// codingTranscript has an agent read, test and edit this project's own source, at the 3 kB a call of real conversations.
func codingTranscript(calls int) []byte {
	sources := must(filepath.Glob("../../internal/*/*/*.go"))
	text := []byte(`{"type":"user","message":{"content":"Make the tests pass."}}` + "\n")
	for i := range calls {
		file := sources[i/3%len(sources)]
		source := string(must(os.ReadFile(file)))
		path := "/repo/" + strings.TrimPrefix(file, "../../")
		part := source[len(source)/2:][:min(400, len(source)/2)]
		call := []struct {
			tool   string
			input  map[string]string
			result string
		}{
			{"Read", map[string]string{"file_path": path}, source},
			{"Bash", map[string]string{"command": "go test " + filepath.Dir(path) + " 2>&1 | tail -30"}, strings.Repeat("--- FAIL: "+path+":12: got 1, want 2\n", 10)},
			{"Edit", map[string]string{"file_path": path, "old_string": part, "new_string": part + "\n"}, "The file " + path + " has been updated."},
		}[i%3]
		text = fmt.Appendf(text, `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"c%d","name":%q,"input":%s}]}}`+"\n", i, call.tool, must(json.Marshal(call.input)))
		text = fmt.Appendf(text, `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c%d","content":%s}]}}`+"\n", i, must(json.Marshal(call.result)))
	}
	return text
}

// BenchmarkHook compares the time of a conversation's 500th call with that of its first, each in a process of its own.
// It is wall time, since a keeper does part of the work.
func BenchmarkHook(b *testing.B) {
	dir := b.TempDir()
	binary := filepath.Join(dir, "injecbench.exe")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	transcripts := map[int]string{0: filepath.Join(dir, "short.jsonl"), 497: filepath.Join(dir, "long.jsonl")}
	for calls, file := range transcripts {
		if err := os.WriteFile(file, codingTranscript(calls), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	send := func(b *testing.B, state string, after int, call string) time.Duration {
		cmd := exec.CommandContext(b.Context(), binary, "hook", "claude-code", "--state", state)
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","cwd":"/repo","transcript_path":%q,%s}`, transcripts[after], call))
		start := time.Now()
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
		return time.Since(start)
	}
	for tool, input := range map[string]string{
		"Read": `{"file_path":"/repo/go.mod"}`,
		"Bash": `{"command":"go vet ./... && git status --short"}`,
		"Edit": `{"file_path":"/repo/main.go","old_string":"return nil","new_string":"return fmt.Errorf(\"cannot open the store: %w\", err)"}`,
	} {
		b.Run(tool, func(b *testing.B) {
			call := fmt.Sprintf(`"tool_name":%q,"tool_input":%s`, tool, input)
			long := b.TempDir()
			send(b, long, 497, call)
			time.Sleep(time.Second) // as the model thinks
			send(b, long, 497, call)
			var first, late time.Duration
			for b.Loop() {
				first += send(b, b.TempDir(), 0, call)
				late += send(b, long, 497, call)
			}
			b.ReportMetric(first.Seconds()*1000/float64(b.N), "first-ms")
			b.ReportMetric(late.Seconds()*1000/float64(b.N), "500th-ms")
			b.ReportMetric(float64(late)/float64(first), "times")
		})
	}
}
