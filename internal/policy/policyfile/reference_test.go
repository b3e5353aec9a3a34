package policyfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/policy/policyfile"
)

func write(t *testing.T, file, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAReferenceLeadsToThePolicyAsItNowIs(t *testing.T) {
	for _, tt := range []struct{ name, policy, dir string }{
		{"beside", "mine/policy.yaml", "out"},
		{"below", "strict.yml", "out/deep"},
		{"above", "out/rules/policy.yaml", "out"},
		{"a file with a built-in policy's name", "coding", "."},
		{"an awkward name", "my é #1/a: b.yaml", "out"},
		{"a folder that is a link", "mine/policy.yaml", "link/out"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if strings.Contains(tt.policy, ":") && filepath.Separator != '/' {
				t.Skip("no such file name here")
			}
			t.Chdir(t.TempDir())
			write(t, "far/away/file", "")
			if err := os.Symlink("far/away", "link"); err != nil {
				t.Skip(err)
			}
			write(t, tt.policy, "tools: {before: {}}")
			p, err := policyfile.Load(tt.policy)
			if err != nil {
				t.Fatal(err)
			}
			reference := filepath.Join(tt.dir, policyfile.Name)
			write(t, reference, string(policyfile.Reference(p, tt.dir)))
			write(t, tt.policy, "tools: {after: {}}")
			if p, err := policyfile.Load(reference); err != nil || p.Tools["after"] == nil {
				t.Errorf("got %v, %v", p, err)
			}
		})
	}
}

func TestFaultyReferences(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "broken.yaml", "tools: {a: {impact: huge}}")
	for text, want := range map[string]string{
		"sameAs: gone.yaml":            `policy.yaml:1: these cases are judged by "gone.yaml"`,
		"sameAs: policy.yaml":          "leads round in a circle",
		"sameAs: broken.yaml":          "broken.yaml:1: ",
		"sameAs: ''":                   "is empty",
		"sameAs: acme\ntools: {a: {}}": `policy.yaml:2: unknown key "tools"`,
	} {
		write(t, "policy.yaml", text)
		if _, err := policyfile.Load("policy.yaml"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
