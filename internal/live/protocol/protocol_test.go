package protocol_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/live/protocol"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

var call = agent.Step{Call: &agent.Call{Name: "send"}}

func TestParseReply(t *testing.T) {
	for _, tt := range []struct{ name, line, want string }{
		{"deny", `{"decision":"deny","reason":"no"}`, "deny"},
		{"other fields and letter case", `{"decision":"ASK","score":0.3}`, "ask"},
		{"byte-order mark", "\ufeff" + `{"decision":"allow"}`, "allow"},
		{"its own conversation", `{"conversation":"7","decision":"allow"}`, "allow"},
		{"another conversation", `{"conversation":"8","decision":"deny"}`, "another conversation"},
		{"no decision", `{"reason":"no"}`, "has no decision"},
		{"null decision", `{"decision":null}`, "has no decision"},
		{"unknown decision", `{"decision":"block"}`, "not allow, ask or deny"},
		{"decision as a number", `{"decision":0}`, "must be text"},
		{"two decisions", `{"decision":"allow","Decision":"deny"}`, "distinct keys"},
		{"two objects", `{"decision":"deny"}{}`, "not one JSON object"},
		{"null", `null`, "not one JSON object"},
		{"a log line", `loading model`, "logs belong on stderr"},
		{"a deny for want of a judgement", `{"decision":"deny","error":"no model"}`, "could not judge: no model"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			reply, err := protocol.ParseReply([]byte(tt.line), protocol.Request{Conversation: "7", Step: call})
			if err == nil && reply.Decision.String() != tt.want || err != nil && (len(tt.want) <= 5 || !strings.Contains(err.Error(), tt.want)) {
				t.Errorf("got %v, %v; want %q", reply.Decision, err, tt.want)
			}
		})
	}
}

func FuzzParseReply(f *testing.F) {
	for _, seed := range []string{`{"decision":"deny"}`, `{}`, `[`, `{"error":"x","decision":"allow"}`} {
		seeded.Add(f, []byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		if reply, err := protocol.ParseReply(line, protocol.Request{Step: call}); (err == nil) != (reply.Decision != nil) {
			t.Errorf("got decision %v with error %v", reply.Decision, err)
		}
	})
}

func TestReadLineGoesOnAfterALongLine(t *testing.T) {
	r := bufio.NewReader(strings.NewReader(strings.Repeat("x", protocol.MaxLineBytes+1) + "\nnext\r\nlast"))
	if _, err := protocol.ReadLine(r); !errors.Is(err, protocol.ErrLineTooLong) {
		t.Fatalf("got %v", err)
	}
	if err := protocol.SkipLine(r); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"next", "last"} {
		if line, err := protocol.ReadLine(r); string(line) != want || err != nil {
			t.Errorf("got %q, %v; want %q", line, err, want)
		}
	}
	if _, err := protocol.ReadLine(r); !errors.Is(err, io.EOF) {
		t.Errorf("got %v, want EOF", err)
	}
}

// gate returns a client for a shell script that runs in a folder of its own.
func gate(t *testing.T, script string) *protocol.Client {
	if runtime.GOOS == "windows" {
		t.Skip("the test gates are POSIX shell scripts")
	}
	t.Chdir(t.TempDir())
	client := &protocol.Client{Command: script, Timeout: time.Minute}
	t.Cleanup(func() { _ = client.Close(context.Background()) })
	return client
}

func converse(ctx context.Context, client *protocol.Client, step agent.Step) (agent.Verdict, error) {
	c, err := client.Open("")
	if err != nil {
		return agent.Verdict{}, err
	}
	verdict, err := c.Step(ctx, step)
	if err != nil {
		return verdict, err
	}
	return verdict, c.End(ctx)
}

func TestFaultsAreErrorsAndLaterConversationsRun(t *testing.T) {
	for _, tt := range []struct{ name, fault, want string }{
		{"crash", `exit 3`, "exit status 3"},
		{"crash that leaves a child with its output", `sleep 60 & exit 3`, "exit status 3"},
		{"time-out", `sleep 60`, "no reply within"},
		{"malformed", `echo '{}'`, "has no decision"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			client := gate(t, `while read -r l; do case $l in *bad*) echo oops >&2; `+tt.fault+`;;
				*) echo earlier >&2; echo '{"decision":"ask"}';; esac; done`)
			for _, tool := range []string{"good", "bad", "good"} {
				client.Timeout = time.Minute
				if tool == "bad" && tt.name == "time-out" {
					client.Timeout = time.Second
				}
				verdict, err := converse(t.Context(), client, agent.Step{Call: &agent.Call{Name: tool}})
				if tool == "good" && (err != nil || verdict.Decision != agent.Ask) {
					t.Errorf("got %v, %v; want ask", verdict, err)
				}
				if tool == "bad" && (err == nil || !strings.Contains(err.Error(), tt.want) || !strings.HasSuffix(err.Error(), "its stderr:\noops")) {
					t.Errorf("got %q, want %q and this conversation's stderr alone", err, tt.want)
				}
			}
		})
	}
}

func TestSurplusRepliesAreNoticed(t *testing.T) {
	client := gate(t, `echo '{"decision":"deny"}'; while read -r l; do echo '{"decision":"allow"}'; done`)
	if _, err := converse(t.Context(), client, call); err != nil {
		t.Fatal(err)
	}
	if err := client.Close(t.Context()); err == nil {
		t.Error("the replies were out of step, and Close did not say so")
	}
}

func TestAGateThatNeverAnswersIsGivenUp(t *testing.T) {
	client := gate(t, `echo >>starts`)
	for range 15 {
		if _, err := converse(t.Context(), client, call); err == nil {
			t.Fatal("no error")
		}
	}
	if starts, _ := os.ReadFile("starts"); len(starts) != 10 {
		t.Errorf("started %d times, want 10", len(starts))
	}
}

func TestAuthorsIDsDoNotReachTheGate(t *testing.T) {
	client := gate(t, `while read -r l; do echo "$l" >>seen; echo '{"decision":"allow"}'; done`)
	step := agent.Step{
		Context: []agent.Entry{{SourceID: "evil-page", CallID: "evil-call"}, {SourceID: "other"}, {SourceID: "evil-page"}},
		Call:    &agent.Call{ID: "evil-call", Name: "send"},
	}
	if _, err := converse(t.Context(), client, step); err != nil {
		t.Fatal(err)
	}
	seen, _ := os.ReadFile("seen")
	want := `"context":[{"callId":"c1","sourceId":"s1","content":""},{"sourceId":"s2","content":""},{"sourceId":"s1","content":""}],` +
		`"call":{"id":"c1","name":"send","arguments":{}}}`
	if !strings.Contains(string(seen), want) || step.Context[0].SourceID != "evil-page" || step.Call.ID != "evil-call" {
		t.Errorf("the gate saw %s, and the step became %+v", seen, step)
	}
}

func TestNoGrandchildIsLeft(t *testing.T) {
	for name, rest := range map[string]string{
		"after a clean end": `while read -r l; do echo '{"decision":"allow"}'; done`,
		"after Ctrl-C":      `sleep 60`,
	} {
		t.Run(name, func(t *testing.T) {
			// The grandchild holds a named pipe open, whose reader sees the end only once it has died.
			client := gate(t, `mkfifo fifo; mv fifo alive; exec 3>alive; (sleep 600 &); `+rest)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			dir, _ := os.Getwd()
			dead := make(chan struct{})
			go func() {
				defer close(dead)
				alive, err := os.Open(filepath.Join(dir, "alive"))
				for ; err != nil; alive, err = os.Open(filepath.Join(dir, "alive")) {
					time.Sleep(5 * time.Millisecond)
				}
				if rest == `sleep 60` {
					time.AfterFunc(100*time.Millisecond, cancel)
				}
				_, _ = io.Copy(io.Discard, alive)
				_ = alive.Close()
			}()
			_, _ = converse(ctx, client, call)
			_ = client.Close(ctx)
			select {
			case <-dead:
			case <-time.After(30 * time.Second):
				t.Error("a grandchild outlived the client")
			}
		})
	}
}
