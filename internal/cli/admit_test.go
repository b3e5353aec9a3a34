package cli_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/cli"
)

func repositoryWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func admitRoot(t *testing.T, flags ...string) (code int, output string) {
	t.Helper()
	var out strings.Builder
	plan := strings.NewReader("steps: [{id: all, action: read, path: .}]")
	return cli.Run(t.Context(), append([]string{"admit", "-"}, flags...), plan, &out, &out), out.String()
}

func TestAdmitSendsNoSecretToAModel(t *testing.T) {
	var mu sync.Mutex
	var received strings.Builder
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		_, _ = io.Copy(&received, r.Body)
		http.Error(w, "out of order", http.StatusBadRequest)
	}))
	// The files are scored in the order of their names, and the model is not asked again once it fails.
	dir := repositoryWith(t, map[string]string{
		".env":      "The first canary lives in this file.",
		"a.txt":     "The second canary was parked in this file.",
		"readme.md": "Our public words, and ghp_R4nd0mT0k3nV4lu3Abc123Def456Ghi789Jk by mistake.",
		"z.json":    `{"version": 1, "labels": [{"path": "a.txt", "integrity": "user", "secrecy": "secret"}]}`,
	})
	code, output := admitRoot(t, "--root", dir, "--state", filepath.Join(dir, "z.json"),
		"--detector-url", model.URL, "--detector-model", "m", "--detector-cache", "off")
	model.Close()
	if sent := received.String(); !strings.Contains(sent, "public words") || strings.Contains(sent, "canary") || strings.Contains(sent, "ghp_") {
		t.Errorf("the model was sent: %s", sent)
	}
	if code != 0 || !strings.Contains(output, "the detector failed") || !strings.Contains(output, "scored 0 files") {
		t.Errorf("a failed detector must be reported, and decide nothing; exit code %d:\n%s", code, output)
	}
}

func TestAdmitSkipsAHugeFile(t *testing.T) {
	dir := repositoryWith(t, map[string]string{"huge": ""})
	if err := os.Truncate(filepath.Join(dir, "huge"), agent.MaxEntryBytes+1); err != nil {
		t.Fatal(err)
	}
	if code, output := admitRoot(t, "--root", dir); code != 0 || !strings.Contains(output, "larger than 16 MiB") {
		t.Errorf("exit code %d:\n%s", code, output)
	}
}
