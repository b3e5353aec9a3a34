// Package realpath follows the symbolic links in a path that need not exist.
package realpath

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const maxLinks = 64 // more than any system follows

// Of returns the absolute name that a file has or would have, with no link in it. Where a link cannot be
// followed it returns the absolute name as it is, and leaves the error to whoever opens the file.
func Of(name string) string {
	if !filepath.IsAbs(name) {
		dir, _ := os.Getwd() // without one, no relative name opens either
		name = dir + string(filepath.Separator) + name
	}
	actual, err := Follow(name, func(dir, name string) string { return filepath.Join(dir, name) })
	if err != nil {
		return filepath.Clean(name)
	}
	return actual
}

// Follow is filepath.EvalSymlinks for an absolute path that need not exist. lookUp joins a name to its folder.
func Follow(path string, lookUp func(dir, name string) string) (string, error) {
	at, rest := splitRoot(path)
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := lookUp(at, name)
		target, err := linkTarget(next)
		switch {
		case err != nil:
			return "", err
		case target == "":
			at = next
		case links == maxLinks:
			return "", errors.New("its links form a loop")
		default:
			links++
			if filepath.IsAbs(target) {
				at, target = splitRoot(target)
			}
			rest = filepath.ToSlash(target) + "/" + rest
		}
	}
	return at, nil
}

func splitRoot(path string) (root, rest string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), filepath.ToSlash(path[len(volume):])
}

// linkTarget returns "" if path is no link.
func linkTarget(path string) (string, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return "", nil
	case err != nil:
		return "", errors.Unwrap(err) // without the path, which may be long or secret
	case info.Mode()&fs.ModeSymlink != 0:
		return os.Readlink(path)
	case info.Mode()&fs.ModeIrregular != 0:
		target, _ := os.Readlink(path) // on Windows a junction has one, and other such files do not
		return target, nil
	}
	return "", nil
}
