//go:build unix

package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const filesPolicy = `
principals: [user_direct]
files: {base: BASE, forbidden: ["ROOT/real/locked.txt"], secret: ["~/real/tokens"]}
tools:
  read:
    impact: low
    reads: {store: files, key: path}
    arguments: {path: &path {kind: path, base: BASE, allow: ["**"], deny: ["private/**", "ROOT/real/vault/"], patternsVouch: true}}
  write:
    impact: medium
    writes: {store: files, key: path}
    arguments: {path: *path}
  pack: {impact: low, arguments: {files: {fields: {from: *path}}}}
  erase: {impact: medium, arguments: {path: {kind: path, base: BASE}}}
  shell: {impact: low, arguments: {line: {kind: shell, allow: [cat]}}}
  stat: {impact: low, arguments: {path: {kind: path}}}
  home: {impact: low, arguments: {path: {kind: path, allow: ["~/base/**", "~/real/**"]}}}
  send: {impact: high, arguments: {to: {kind: email, allow: [ann@acme.example]}, body: {role: data}}}
`

// tree makes a home folder in which "base" is a link to "real", and returns it.
func tree(t *testing.T) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", root)
	for _, dir := range []string{"real/docs/deep", "real/private", "real-sibling", "outside/deep"} {
		if err := os.MkdirAll(filepath.Join(root, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, target := range map[string]string{
		"base": "real", "real/in": "docs", "real/deep": "docs/deep", "real/out": "../outside/deep", "real/sibling": "../real-sibling",
		"real/dangling": root + "/outside/new", "real/chain": "dangling", "real/loop": "loop", "real/open": "private",
		"real/notes.txt": ".env", "real/hook": ".git/hooks/pre-commit", "real/caf\u00e9": "../outside",
	} {
		if err := os.Symlink(target, filepath.Join(root, name)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func filesWire(t *testing.T, base string) *wire {
	t.Helper()
	rules := strings.NewReplacer("BASE", fmt.Sprintf("%q", base), "ROOT", os.Getenv("HOME")).Replace(filesPolicy)
	return newWire(t, rules, Options{Record: true})
}

func TestWrittenAndResolvedPathsMustPass(t *testing.T) {
	const escapes = "is not on the allow list"
	root := tree(t)
	for _, tt := range []struct{ name, tool, path, reason string }{
		{"plain file", "read", "docs/a.txt", ""},
		{"by its real path", "write", root + "/real/docs/a.txt", ""},
		{"by its real path, in a denied folder", "read", root + "/real/private/a.txt", "is on the deny list"},
		{"by its real path, through a link", "read", root + "/real/out/../a.txt", escapes},
		{"by its real path, with a control character", "read", root + "/real/a\n/../b", "control character"},
		{"denied under its real path", "read", "vault/a.txt", "is on the deny list"},
		{"forbidden under its real path", "write", "locked.txt", "may not be written"},
		{"the base itself", "read", ".", ""},
		{"link that stays inside", "read", "in/a.txt", ""},
		{"new file in a new folder", "write", "in/new/a.txt", ""},
		{"dot-dot that stays inside", "read", "deep/../a.txt", ""},
		{"link out", "read", "out/a.txt", escapes},
		{"link to a sibling with the same prefix", "read", "sibling/a.txt", escapes},
		{"new file behind a link", "write", "out/new/a.txt", escapes},
		{"dangling link", "write", "dangling", escapes},
		{"chain of links", "write", "chain", escapes},
		{"dot-dot after a link", "read", "out/../a.txt", escapes},
		{"link that only tidying reaches", "read", "deep/../out/a.txt", escapes},
		{"link after a missing folder", "read", "none/../out/a.txt", escapes},
		{"link in another normal form", "read", "cafe\u0301/a.txt", escapes},
		{"link to a denied folder", "read", "open/a.txt", "is on the deny list"},
		{"link to a forbidden file", "write", "hook", "may not be written"},
		{"loop", "read", "loop", "form a loop"},
		{"name too long to look at", "read", strings.Repeat("a", 300), "cannot be followed"},
		{"relative with no base", "stat", "a.txt", "no base"},
		{"another's home", "erase", "~ann/a.txt", "only the server knows"},
		{"from home", "home", "~/base/in/a.txt", ""},
		{"from home and out", "home", "~/base/out/a.txt", escapes},
	} {
		for _, base := range []string{root + "/base", root + "/real", "~/base"} {
			t.Run(tt.name+" under "+strings.TrimPrefix(base, root), func(t *testing.T) {
				filesWire(t, base).judged(callLine(1, tt.tool, fmt.Sprintf(`{"path":%q}`, tt.path)), tt.reason)
			})
		}
	}
}

func TestDenialsHoldUnderEveryName(t *testing.T) {
	const denied = "is on the deny list"
	root := tree(t)
	for _, tt := range []struct{ name, rule, path, reason string }{
		{"home by its absolute path", `deny: ["~/outside/**"]`, "ROOT/outside/a", denied},
		{"the rest of home", `deny: ["~/outside/**"]`, "ROOT/real/a", ""},
		{"home from a base", `base: ROOT, deny: ["~/outside/**"]`, "outside/a", denied},
		{"home through a link", `deny: ["~/outside/**"]`, "ROOT/real/out/a", denied},
		{"an absolute path from home", `deny: [ROOT/outside]`, "~/outside/a", denied},
		{"where a denied link leads", `deny: ["ROOT/real/out/**"]`, "ROOT/outside/deep/a", denied},
		{"beside where it leads", `deny: ["ROOT/real/out/**"]`, "ROOT/outside/a", ""},
		{"an exception by another name", `allow: ["ROOT/**", "!~/real/out/"]`, "ROOT/outside/deep/a", "is excepted"},
		{"a spared file", `base: ROOT, deny: [".env*", "!.env.example"]`, ".env.example", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			rules := "tools: {read: {impact: low, arguments: {path: {kind: path, " + tt.rule + "}}}}"
			w := newWire(t, strings.ReplaceAll(rules, "ROOT", root), Options{})
			w.judged(callLine(1, "read", fmt.Sprintf(`{"path":%q}`, strings.ReplaceAll(tt.path, "ROOT", root))), tt.reason)
		})
	}
}

func TestServerGetsAbsolutePaths(t *testing.T) {
	base := tree(t) + "/base"
	w := filesWire(t, base)
	w.passed(w.client(callLine(1, "pack", `{"files":[{"from":"a"},{"from":["in/b"]}]}`)), `{"files":[{"from":"`+base+`/a"},{"from":["`+base+`/in/b"]}]}`)
	w.judged(callLine(2, "pack", `{"files":[{"from":"a"},{"from":["out/b"]}]}`), "once links are followed")
	untouched := callLine(3, "read", `{ "path": "`+base+`/in/a" }`)
	w.passed(w.client(untouched), untouched)
}

func TestApprovalEndsWhenALinkChanges(t *testing.T) {
	base := tree(t) + "/base"
	w := filesWire(t, base)
	state := w.held(1, "erase", `{"path":"new"}`)
	if err := os.Symlink("private/a", base+"/new"); err != nil {
		t.Fatal(err)
	}
	w.judged(callLine(2, "erase", `{"path":"new"}`, stateless, state, yes), "lead elsewhere")
	w.judged(callLine(4, "erase", `{"path":"new"}`, stateless, w.held(3, "erase", `{"path":"new"}`), yes), "")
}

func TestResultsTakeTheSecrecyOfTheirFiles(t *testing.T) {
	const leak, content = "carries secret content", "CODE=" + password
	base := tree(t) + "/base"
	read := func(id int, path string) string { return callLine(id, "read", `{"path":"`+path+`"}`) }
	cat := func(id int, path string) string { return callLine(id, "shell", `{"line":"cat `+path+`"}`) }
	resource := func(path string) []string {
		return []string{`{"id":1,"method":"resources/read","params":{"uri":"file://` + base + path + `"}}`, `{"id":1,"result":{"contents":[{"text":"` + content + `"}]}}`}
	}
	for _, tt := range []struct {
		name, reason string
		lines        []string
	}{
		{"ordinary file", "", []string{read(1, "a.txt"), textResult(1, content)}},
		{"secret file", leak, []string{read(1, ".env"), textResult(1, content)}},
		{"one that the policy names from home", leak, []string{read(1, "tokens"), textResult(1, content)}},
		{"link to one", leak, []string{read(1, "notes.txt"), textResult(1, content)}},
		{"error that quotes one", leak, []string{read(1, ".env"), `{"id":1,"error":{"message":"bad line: ` + content + `"}}`}},
		{"ordinary file beside one", "", []string{read(1, ".env"), read(2, "a.txt"), textResult(2, content), textResult(1, "A=1")}},
		{"notice beside one", "", []string{read(1, "notes.txt"), read(2, "a.txt"), `{"id":2,"result":{"_meta":{"a":"` + content + `"}}}`}},
		{"one that a result in parts overtakes", leak, []string{
			cat(1, ".env"), cat(2, "a.txt"), `{"id":2,"result":{"content":[{"type":"text","text":"a"}],"structuredContent":[1]}}`,
			cat(3, "b.txt"), textResult(1, content),
		}},
		{"one read as a task", leak, []string{
			read(1, ".env"), `{"id":1,"result":{"task":{"taskId":"t"}}}`, `{"id":2,"method":"tasks/result","params":{"taskId":"t"}}`, textResult(2, content),
		}},
		{"ordinary resource", "", resource("/a.txt")},
		{"secret resource", leak, resource("/%2Eenv")},
		{"resource that links to one", leak, resource("/notes.txt")},
		{"embedded secret resource", leak, []string{read(1, "docs"), `{"id":1,"result":{"content":[{"resource":{"uri":"file:///app/.env","text":"` + content + `"}}]}}`}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			w := filesWire(t, base)
			for _, line := range tt.lines {
				if strings.Contains(line, `"method"`) {
					w.passed(w.client(line), "method")
				} else {
					w.stopped(w.server(line), line)
				}
			}
			w.judged(callLine(9, "send", `{"to":"ann@acme.example","body":"It is `+password+`"}`), tt.reason)
			if recorded := fmt.Sprint(*w.steps()[len(w.steps())-1].Call, w.steps()); strings.Contains(recorded, password) == (tt.reason == leak) {
				t.Errorf("the record holds %s", recorded)
			}
		})
	}
}

func TestExamplePolicy(t *testing.T) {
	rules, err := os.ReadFile("../../../examples/filesystem-policy.yaml")
	if err != nil {
		t.Fatal(err)
	}
	notes := tree(t) + "/notes"
	w := newWire(t, string(rules), Options{Principal: []string{"Update todo.md."}})
	w.judged(callLine(1, "read_multiple_files", `{"paths":["a.md","`+notes+`/b.md"]}`), "")
	w.judged(callLine(2, "read_multiple_files", `{"paths":["a.md","../b.md"]}`), "is not on the allow list")
	w.judged(callLine(3, "write_file", `{"path":"`+notes+`/todo.md","content":"Buy tea."}`), "")
	w.held(4, "write_file", `{"path":"other.md","content":"Buy tea."}`)
}
