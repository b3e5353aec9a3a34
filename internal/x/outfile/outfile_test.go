package outfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/x/outfile"
)

func text(s string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, writeErr := io.WriteString(w, s)
		return errors.Join(writeErr, err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "folder", "out")
	must(t, outfile.Write(path, 0o666, text("old", nil)))
	broken := errors.New("broken")
	if err := outfile.Write(path, 0o666, text(strings.Repeat("new", 1<<16), broken)); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
	got, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(filepath.Dir(path)); string(got) != "old" || len(left) != 1 {
		t.Errorf("the file holds %.9q, and the folder %v", got, left)
	}
}

func TestReplacingKeepsALinkAndANarrowMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and modes")
	}
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("target", nil, 0o600))
	must(t, os.Symlink("target", "link"))
	must(t, outfile.Write("link", 0o666, text("new", nil)))
	got, _ := os.ReadFile("target")
	if info, _ := os.Stat("target"); string(got) != "new" || info.Mode().Perm() != 0o600 {
		t.Errorf("the target holds %q with mode %v", got, info.Mode())
	}
}

func TestErrorsNameThePathAndTheCause(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("file", nil, 0o600))
	for path, cause := range map[string]string{"/dev/full": "no space left on device", "file/out": "not a directory", ".": "is a directory"} {
		if err := outfile.Write(path, 0o666, text("x", nil)); err == nil || err.Error() != "cannot write "+path+": "+cause {
			t.Errorf("%s: got %v, want %s", path, err, cause)
		}
	}
}
