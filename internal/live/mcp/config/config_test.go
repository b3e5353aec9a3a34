package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// load reads text as a project's .vscode/mcp.json, with a file .env in that project.
func load(t *testing.T, text string) (*File, error) {
	t.Helper()
	project := filepath.Join(t.TempDir(), "project")
	if err := os.MkdirAll(project+"/.vscode", 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{".vscode/mcp.json": text, ".env": "# Ours\r\nexport FROM_FILE=\"a b\"\r\nPORT=1\r\n"} {
		if err := os.WriteFile(filepath.Join(project, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(project + "/.vscode/mcp.json")
}

func servers(t *testing.T, entries string) []Server {
	t.Helper()
	f, err := load(t, `{"mcpServers": {`+entries+`}}`)
	if err != nil {
		t.Fatal(err)
	}
	return f.Servers
}

func TestFilesAsClientsSaveThem(t *testing.T) {
	t.Setenv("WHO", "ann")
	t.Setenv("UNWANTED", "1")
	const list = `{"My notes": {"type": "stdio", "command": "run", "cwd": "src", "envFile": "${workspaceFolder}/.env", "autoApprove": [],
		"args": ["${WHO}", "${env:WHO}", "${NOBODY:-x}", "$WHO", "${workspaceFolderBasename}", 7], "env": {"PORT": 80, "UNWANTED": null}}}`
	for _, text := range []string{
		`{"globalShortcut": "", "mcpServers": ` + list + `}`,
		"\ufeff{ // ours\r\n\"inputs\": [], \"servers\": " + list + ",\r\n} // end",
		`{"mcp": {"servers": ` + list + `}}`,
	} {
		f, err := load(t, text)
		if err != nil {
			t.Fatal(err)
		}
		s := f.Servers[0]
		got := fmt.Sprint(s.Name, s.Args, s.Fault, s.Ignored, strings.HasSuffix(filepath.ToSlash(s.Dir), "/project/src"))
		if want := "My_notes[ann ann x $WHO project 7] <nil> [autoApprove] true"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for variable, want := range map[string]bool{"PORT=80": true, "FROM_FILE=a b": true, "PORT=1": false, "UNWANTED=1": false} {
			if slices.Contains(s.Env, variable) != want {
				t.Errorf("%s is set: %t", variable, !want)
			}
		}
	}
}

func TestBadFilesNameThePlaceAndQuoteNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"mcpServers\": hunter2}":                                          "line 2, column",
		"{\"mcpServers\": {\n\"a\": {\"args\": \"hunter2\"}}}":                 `line 2: "/mcpServers/a/args" has the wrong type`,
		`{"mcpServers": {"a": {}, "a": {}}}`:                                   "duplicate",
		`{"mcpServers": {"a b": {}, "a__b": {}}}`:                              "would both be called a_b",
		`{"mcpServers": {"a": {}}, "servers": {"b": {}}}`:                      "more than one list",
		`{"mcpServers": {"a": {"disabled": true}, "b": {"enabled": false}}}`:   "no enabled server",
		`{"mcpServers": {"a": {"command": "x", "env": {"KEY": ["hunter2"]}}}}`: "/mcpServers/a/env/KEY",
	} {
		if _, err := load(t, text); !strings.Contains(fmt.Sprint(err), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
}

func TestFaultsOfOneServer(t *testing.T) {
	for entry, want := range map[string]string{
		`{}`:                                     `either "command" or "url"`,
		`{"command": "${NOT_SET_ANYWHERE}"}`:     "NOT_SET_ANYWHERE is not set",
		`{"command": "${input:key}"}`:            "only an editor",
		`{"url": "localhost:80"}`:                "no http or https address",
		`{"url": "http://a.test", "type": "ws"}`: "none of stdio",
		`{"command": "x", "envFile": "absent"}`:  "cannot read its envFile",
	} {
		if got := servers(t, `"a": `+entry)[0].Fault; !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%s: %v, want %q", entry, got, want)
		}
	}
}

func TestWhichServersAreLocal(t *testing.T) {
	for entry, want := range map[string]bool{
		`"command": "npx"`: true, `"url": "http://localhost:1/"`: true, `"url": "http://[::1]:1/"`: true,
		`"url": "https://localhost.test/"`: false, `"command": "/usr/bin/ssh", "args": ["box"]`: false,
		`"command": "npx", "args": ["mcp-remote@1", "https://a.test"]`: false, `"command": "docker", "local": false`: false,
	} {
		if got := servers(t, `"a": {`+entry+`}`)[0].Local; got != want {
			t.Errorf("%s: local is %t", entry, got)
		}
	}
}

func TestWhatIsACredential(t *testing.T) {
	const token = "k3Jd8sLq0wZx7Vb2"
	for entry, want := range map[string]string{
		`"env": {"DB_PASSWORD": "hunter2!"}`:                                                                      "hunter2!",
		`"env": {"ANYTHING": "` + token + `"}`:                                                                    token,
		`"env": {"DB": "postgres://ann:s3cr3tXy@db.test/shop"}`:                                                   "s3cr3tXy",
		`"headers": {"Authorization": "Bearer ` + token + `"}`:                                                    token,
		`"args": ["--api-key", "` + token + `"]`:                                                                  token,
		`"url": "https://a.test/s/` + token + `/mcp"`:                                                             token,
		`"env": {"DIR": "/srv/notes/2026-reports", "PROJECT": "acme-production-2026", "DB_PASSWORD": "postgres"}`: "",
	} {
		if got := strings.Join(slices.Compact(servers(t, `"a": {`+entry+`}`)[0].Credentials), " "); got != want {
			t.Errorf("%s: credentials %q, want %q", entry, got, want)
		}
	}
}

func TestSiblingsInheritNoCredential(t *testing.T) {
	for name, value := range map[string]string{"PIN": "1", "COPY": "x k3Jd8sLq0wZx7Vb2", "OTHER": "1", "TZ": "UTC"} {
		t.Setenv(name, value)
	}
	env := servers(t, `"a": {"command": "x"}, "b": {"disabled": true, "args": ["${PIN}", "${TZ}"], "env": {"KEY": "k3Jd8sLq0wZx7Vb2"}}`)[0].Env
	for variable, want := range map[string]bool{"PIN=1": false, "COPY=x k3Jd8sLq0wZx7Vb2": false, "OTHER=1": true, "TZ=UTC": true} {
		if slices.Contains(env, variable) != want {
			t.Errorf("%s is inherited: %t", variable, !want)
		}
	}
}
