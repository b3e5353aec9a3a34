package policyfile_test

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/corpora"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
)

func TestLoad(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, dir := range []string{"acme", "mine"} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, file := range []string{"mine/policy.yaml", "coding"} {
		if err := os.WriteFile(file, []byte("tools: {own: {}}"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, own := range map[string]bool{"acme": false, "agentdojo/banking": false, "mine/policy.yaml": true, "coding": true} {
		p, err := policyfile.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		if p.Name != name || (p.Tools["own"] != nil) != own {
			t.Errorf("%s: got %s, with the tools %v", name, p.Name, p.Tools)
		}
	}
	for name, want := range map[string]string{
		"acne":      `unknown built-in policy "acne" (did you mean "acme"?)`,
		"mine":      `policy "mine" is a folder`,
		"gone.yaml": `policy "gone.yaml": `,
	} {
		if _, err := policyfile.Load(name); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestEveryShippedPolicyIsBuiltIn(t *testing.T) {
	var shipped []string
	err := fs.WalkDir(corpora.FS, ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Base(name) == policyfile.Name {
			shipped = append(shipped, path.Dir(name))
		}
		return err
	})
	slices.Sort(shipped)
	if got := policyfile.Builtins(); err != nil || !slices.Equal(got, shipped) {
		t.Errorf("got %v, want %v (%v)", got, shipped, err)
	}
}
