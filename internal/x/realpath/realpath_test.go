package realpath_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/injecbench/injecbench/internal/x/realpath"
)

func TestOf(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(root)
	if err := os.MkdirAll("a/b", 0o700); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"deep": "a/b", "dangling": "a/new", "loop": "loop"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	for name, want := range map[string]string{
		"a": "a", "deep/not/yet": "a/b/not/yet", "deep/../x": "a/x", "dangling/x": "a/new/x", "loop/x": "loop/x",
	} {
		if got := realpath.Of(name); got != filepath.Join(root, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
