package hook_test

import (
	"context"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/live/hook"
	"github.com/injecbench/injecbench/internal/policy"
)

// keep runs a keeper until the function that it returns is called.
func (h *host) keep() (stop func()) {
	ctx, cancel := context.WithCancel(h.Context())
	var running sync.WaitGroup
	var ended atomic.Bool
	keeper := h.Hook
	running.Go(func() {
		_ = keeper.Keep(ctx, "s")
		ended.Store(true)
	})
	for !ended.Load() && !h.hasSocket() {
		time.Sleep(time.Millisecond)
	}
	return func() {
		cancel()
		running.Wait()
	}
}

func (h *host) hasSocket() bool {
	for _, path := range h.files() {
		if info, err := os.Stat(path); err == nil && info.Mode()&os.ModeSocket != 0 {
			return true
		}
	}
	return false
}

func TestKeeperIsOnlyACache(t *testing.T) {
	h := newHost(t, hook.ClaudeCode)
	short, err := os.MkdirTemp("", "k") // a socket's path has a limit
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(short) }()
	h.State = short
	h.start("startup")
	stop := h.keep()
	defer stop()

	// It follows what other processes add, in this thread and in others.
	h.expect(mailTo("c1", "eve"), agent.Allow)
	h.read("r1", page)
	h.expect(mailTo("c2", "eve"), agent.Deny)
	h.expect(mailTo("c3", "bob"), agent.Ask)
	h.send("PostToolUse", mailTo("c3", "bob")+`,"tool_response":"sent"`)
	h.expect(mailTo("c4", "bob"), agent.Allow)
	h.subagent = "x"
	h.expect(mailTo("c5", "eve"), agent.Ask)
	h.subagent = ""
	h.expect(mailTo("c6", "eve"), agent.Deny)

	// It is not asked under another policy.
	const key = "ghp_" + "R7kq2Zx9Lm4Tn8Vb3Wc6Yd1Fg5Hj0PsAeUiO"
	h.Policy = func() (*policy.Policy, error) { return policy.Parse("other", []byte("tools: {Read: {impact: low}}")) }
	h.expect(mailTo("c7", "bob"), agent.Deny)
	h.subagent = "x"
	h.read("r2", key)
	h.read("r3", "")
	h.subagent = ""
	h.Policy = testPolicy
	h.expect(callOf("c8", "Post", `{"text":"`+key[4:]+`"}`), agent.Deny)

	// It reads no line twice, so only it can answer once the log's start is spoilt.
	for _, path := range h.files() {
		if data, _ := os.ReadFile(path); strings.HasSuffix(path, ".jsonl") {
			h.write(path, "!"+string(data[1:]))
		}
	}
	h.expect(mailTo("c9", "bob"), agent.Allow)
	stop()
	if _, err := h.try("PreToolUse", mailTo("c10", "bob")); err == nil {
		t.Error("a spoilt log was read without an error")
	}
}
