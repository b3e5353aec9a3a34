package hook_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/injecbench/injecbench/internal/live/hook"
)

func settingsFile(t *testing.T, text string) (file string, read func() string) {
	file = filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file, func() string {
		data, _ := os.ReadFile(file)
		return string(data)
	}
}

func TestUninstallGivesBackEveryByte(t *testing.T) {
	const theirs = "{\n    \"n\": 1.50,\n    \"hooks\": {\n        \"PreToolUse\": [\n            {\"hooks\": [{\"command\": \"other hook codex\"}]}\n        ]\n    },\n    \"a\": \"\\u00e9\"\n}\n"
	h := hook.Hook{Host: hook.ClaudeCode}
	for name, text := range map[string]string{
		"empty": "{}", "on one line": `{"model":"m"}`, "with hooks": theirs,
		"from Windows": "\ufeff" + strings.ReplaceAll(theirs, "\n", "\r\n"), "with a comment": "{\n  \"a\": 1 // mine\n}",
	} {
		t.Run(name, func(t *testing.T) {
			file, read := settingsFile(t, text)
			for i, program := range []string{"/old/ib", "/my bin/ib", "/my bin/ib"} {
				if changed, err := h.Install(file, []string{program, "hook"}); err != nil || changed != (i < 2) {
					t.Fatalf("install %d: changed %t, %v", i, changed, err)
				}
			}
			got := read()
			if strings.Count(got, `'/my bin/ib' hook || exit 2`) != 5 || strings.Contains(got, "/old/") {
				t.Errorf("installed as %s", got)
			}
			if !strings.Contains(got, "//") && !jsontext.Value(strings.TrimPrefix(got, "\ufeff")).IsValid() {
				t.Errorf("no JSON: %s", got)
			}
			for i := range 2 {
				if changed, err := hook.Uninstall(file); err != nil || changed != (i == 0) || read() != text {
					t.Errorf("uninstall %d: changed %t, %v, left %q", i, changed, err, read())
				}
			}
		})
	}
}

func TestUninstallKeepsAHandlerThatSharesOurGroup(t *testing.T) {
	file, read := settingsFile(t, `{"hooks":{"Stop":[{"hooks":[{"command":"mine"} ,{"command":"injecbench hook codex"}]}]}}`)
	if _, err := hook.Uninstall(file); err != nil || read() != `{"hooks":{"Stop":[{"hooks":[{"command":"mine"}]}]}}` {
		t.Error(read(), err)
	}
}

func TestSettingsThatCannotBeReadAreLeftAlone(t *testing.T) {
	for _, text := range []string{`{"a":`, `[]`, `{"hooks":[]}`, `{"hooks":{"PreToolUse":1}}`} {
		file, read := settingsFile(t, text)
		if _, err := (hook.Hook{Host: hook.Codex}).Install(file, []string{"ib"}); err == nil || read() != text {
			t.Errorf("%s became %s (%v)", text, read(), err)
		}
	}
}
