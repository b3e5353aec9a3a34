package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestHookProtectsItsStateInsideTheProject(t *testing.T) {
	project := t.TempDir()
	for file, denied := range map[string]bool{"kept/log": true, "other/log": false} {
		event := fmt.Sprintf(`{"session_id": "s", "cwd": %q, "hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"file_path": %q, "content": ""}}`,
			project, filepath.Join(project, file))
		answer := output(t, []byte(event), "injecbench", "hook", "claude-code", "--state", filepath.Join(project, "kept"))
		if strings.Contains(string(answer), `"deny"`) != denied {
			t.Errorf("writing %s: got %q, want denied = %t", file, answer, denied)
		}
	}
}
