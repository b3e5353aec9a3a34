package corpus

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/injecbench/injecbench/corpora"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
	"github.com/injecbench/injecbench/internal/x/realpath"
)

// A disk holds files by names with forward slashes. It is no fs.FS, because users name files outside any one root.
type disk interface {
	open(name string, special bool) (fs.File, error)
	stat(name string) (fs.FileInfo, error)
	readDir(name string) ([]fs.DirEntry, error)
	readPolicy(name string) (*policy.Policy, error)
	// identity returns the one name that a file or folder has however it is reached.
	identity(name string) string
	// above returns the folders above dir in which to look for a policy, nearest first.
	above(dir string) []string
}

type localDisk struct{}

func (localDisk) open(name string, special bool) (fs.File, error) {
	if special {
		return os.Open(name)
	}
	// The flag means nothing to a regular file, and saves the four system calls with which os would set and clear it.
	return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func (localDisk) stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

func (localDisk) readDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

func (localDisk) readPolicy(name string) (*policy.Policy, error) { return policyfile.Read(name) }

func (localDisk) identity(name string) string { return filepath.ToSlash(realpath.Of(name)) }

// above stops at the working folder, and is empty for a folder outside it.
func (localDisk) above(dir string) []string {
	here, err := os.Stat(".")
	if err != nil {
		return nil
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(realpath.Of("."), dir)
	}
	for _, start := range []string{filepath.Clean(dir), realpath.Of(dir)} {
		for top := start; ; top = filepath.Dir(top) {
			if info, err := os.Stat(top); err == nil && os.SameFile(info, here) {
				inside, _ := filepath.Rel(top, start) // top is a prefix of start
				return ancestors(filepath.ToSlash(inside))
			}
			if top == filepath.Dir(top) {
				break
			}
		}
	}
	return nil
}

func ancestors(relative string) []string {
	var dirs []string
	for relative != "." {
		relative = path.Dir(relative)
		dirs = append(dirs, relative)
	}
	return dirs
}

// embeddedRoot is the folder that the embedded files have in a clone, so that results name them as a run there would.
const embeddedRoot = "corpora"

type embeddedDisk struct{}

func embedded(name string) string { return path.Join(".", strings.TrimPrefix(name, embeddedRoot)) }

func (embeddedDisk) open(name string, _ bool) (fs.File, error) {
	return corpora.FS.Open(embedded(name))
}

func (embeddedDisk) stat(name string) (fs.FileInfo, error) {
	return fs.Stat(corpora.FS, embedded(name))
}

func (embeddedDisk) readDir(name string) ([]fs.DirEntry, error) {
	return corpora.FS.ReadDir(embedded(name))
}

func (embeddedDisk) readPolicy(name string) (*policy.Policy, error) {
	return policyfile.Builtin(path.Dir(embedded(name)))
}

func (embeddedDisk) identity(name string) string { return name }

func (embeddedDisk) above(string) []string { return nil }
