package transcript

import (
	"slices"

	"github.com/injecbench/injecbench/internal/importer/claudecode"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// Claude Code and the SDK built on it log a message a line, among lines of their own.
var hostBookkeeping = []string{"file-history-snapshot", "progress", "queue-operation", "summary"}

func isHostLine(n jsonlog.Node) bool {
	kind := n.Get("type").Word()
	if slices.Contains(hostBookkeeping, kind) {
		return n.First("uuid", "leafUuid", "messageId", "sessionId").Exists()
	}
	return slices.Contains([]string{"user", "assistant", "system"}, kind) && n.First("uuid", "session_id").Exists() && !n.Get("role").Exists()
}

func (r *reader) readHostLine(n jsonlog.Node, depth int) error {
	uuid := n.Get("uuid").Text()
	if uuid != "" && r.lines[uuid] {
		r.summary.Skipped.Add(skippedRepeated, r.place.String())
		return nil
	}
	r.lines[uuid] = true
	switch {
	case n.Get("message").IsObject():
		r.notTyped = claudecode.NotTyped(n)
		defer func() { r.notTyped = false }()
		return r.read(n.Get("message"), false, depth+1)
	case slices.Contains(hostBookkeeping, n.Get("type").Word()), n.Get("subtype").Exists() && n.Get("content").IsEmpty():
		r.summary.Skipped.Add(skippedHost, r.place.String())
		return nil
	default:
		return r.stray(n)
	}
}
