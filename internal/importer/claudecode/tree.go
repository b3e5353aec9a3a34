package claudecode

import (
	"cmp"
	"slices"

	"github.com/injecbench/injecbench/internal/importer/coding"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// A tree puts each line in its turn. Lines also fork where calls run side by side, but only a prompt
// starts a turn, so only a rewind makes a branch.
type tree struct {
	history *coding.History
	lines   Reader
	turnOf  map[string]*coding.Turn // by uuid
	main    *coding.Turn            // the latest of the main agent
	sides   map[string]*coding.Turn // the latest of each subagent
}

func newTree(h *coding.History) func(jsonlog.Node) error {
	t := &tree{history: h, turnOf: map[string]*coding.Turn{}, sides: map[string]*coding.Turn{}}
	return t.add
}

func (t *tree) add(n jsonlog.Node) error {
	uuid := n.Get("uuid").Text()
	if t.turnOf[uuid] != nil {
		return nil
	}
	events, err := t.lines.Read(n)
	if err != nil || uuid == "" && len(events) == 0 {
		return err
	}
	t.history.Project = cmp.Or(t.history.Project, n.Get("cwd").Text())
	var turn *coding.Turn
	if n.Get("isSidechain").IsTrue() {
		turn = t.sideTurn(n)
	} else {
		turn = t.mainTurn(n)
	}
	if uuid != "" {
		t.turnOf[uuid] = turn
	}
	t.history.Add(turn, events...)
	return nil
}

func (t *tree) sideTurn(n jsonlog.Node) *coding.Turn {
	id := n.Get("agentId").Text()
	parent := n.Get("parentUuid")
	turn := t.sides[id]
	if id == "" { // the oldest releases mix all subagents into the main file
		turn = cmp.Or(t.turnOf[parent.Word()], turn)
	}
	if turn == nil || id == "" && !parent.HasValue() {
		turn = t.history.Subagent(n.Get("timestamp").Text())
	}
	t.sides[id] = turn
	return turn
}

// mainTurn takes a line whose parent is missing to follow the line before it.
func (t *tree) mainTurn(n jsonlog.Node) *coding.Turn {
	parent := n.First("parentUuid", "logicalParentUuid")
	if t.main == nil {
		t.main = t.history.After(nil)
	}
	t.main = cmp.Or(t.turnOf[parent.Word()], t.main)
	switch {
	case !isPrompt(n):
	case n.Get("parentUuid").Exists() && !parent.Exists():
		t.main = t.history.After(nil)
	default:
		t.main = t.history.After(t.main)
	}
	return t.main
}

func isPrompt(n jsonlog.Node) bool {
	return n.Get("type").Word() == "user" && !NotTyped(n) && !slices.ContainsFunc(n.Get("message").Get("content").Children(), isResult)
}
