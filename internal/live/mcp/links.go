package mcp

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	pathReadings = 2
	maxLinks     = 64 // more than any system follows
)

// resolve returns the file that an absolute path names to the operating system, and to a server that tidies it
// first. They differ where ".." follows a link, and where only an equivalent spelling of a name exists.
func resolve(path string) (targets [pathReadings]string, err error) {
	targets[0], err = followLinks(path, exactName)
	if err != nil {
		return targets, err
	}
	targets[1], err = followLinks(filepath.Clean(strings.TrimSpace(path)), equivalentName)
	return targets, err
}

// followLinks is filepath.EvalSymlinks for a path that need not exist, since a call may create it.
func followLinks(path string, lookUp func(dir, name string) string) (string, error) {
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

func exactName(dir, name string) string { return filepath.Join(dir, name) }

// equivalentName falls back on an entry of dir that is the same in Unicode's normal form.
func equivalentName(dir, name string) string {
	path := exactName(dir, name)
	// In ASCII, only these three have another spelling.
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || strings.ContainsRune("K;`", r) }) {
		return path
	}
	if _, err := os.Lstat(path); err == nil {
		return path
	}
	entries, _ := os.ReadDir(dir) // what cannot be listed, the server cannot match either
	name = norm.NFC.String(name)
	for _, entry := range entries {
		if norm.NFC.String(entry.Name()) == name {
			return exactName(dir, entry.Name())
		}
	}
	return path
}

// expandHome replaces a leading "~", if the home folder is known.
func expandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			return home + path[1:]
		}
	}
	return path
}
