// Package codex reads the rollouts of Codex. Each file is a conversation, a subagent's too.
package codex

import (
	"cmp"

	"github.com/injecbench/injecbench/internal/importer/coding"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// Agent is Codex.
var Agent = coding.Agent{
	Name: "codex", HomeVariable: "CODEX_HOME", HomeName: ".codex", Histories: []string{"sessions", "archived_sessions"},
	NewReader: newTurns,
}

// turns puts each line in its turn, and follows rollbacks.
type turns struct {
	history *coding.History
	lines   Reader
	current *coding.Turn
}

func newTurns(h *coding.History) func(jsonlog.Node) error {
	return (&turns{history: h, current: h.After(nil)}).add
}

func (t *turns) add(n jsonlog.Node) error {
	events, err := t.lines.Read(n)
	if err != nil {
		return err
	}
	t.history.Project = cmp.Or(t.history.Project, t.lines.Workdir)
	switch payload := n.Get("payload"); payload.Get("type").Word() {
	case "user_message":
		t.current = t.history.After(t.current)
	case "thread_rolled_back":
		return t.rollBack(payload.Get("num_turns"))
	}
	t.history.Add(t.current, events...)
	return nil
}

func (t *turns) rollBack(count jsonlog.Node) error {
	var n int
	if err := jsonlog.Unmarshal([]byte(count.Raw()), &n); err != nil {
		return err
	}
	for ; n > 0 && t.current.Parent != nil; n-- {
		t.current = t.current.Parent
	}
	return nil
}
