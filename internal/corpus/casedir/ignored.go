package casedir

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	ignoreFile = ".gitignore"
	ignoreAll  = "# These cases hold any secret that the agent read.\n*\n"
)

// keepFromGit marks a folder that holds nothing but its lock. The files of any other may be the user's.
func (f *Folder) keepFromGit() error {
	if !f.options.Ignored {
		return nil
	}
	entries, err := os.ReadDir(f.dir)
	if err != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".injecbench") }) {
		return err
	}
	return os.WriteFile(f.path(ignoreFile), []byte(ignoreAll), f.mode(0o666))
}

// IsIgnored reports whether a folder lies in one that was written with [Options.Ignored].
func IsIgnored(dir string) bool {
	text, _ := os.ReadFile(filepath.Join(dir, ignoreFile)) // most folders have none
	return string(text) == ignoreAll || dir != filepath.Dir(dir) && IsIgnored(filepath.Dir(dir))
}
