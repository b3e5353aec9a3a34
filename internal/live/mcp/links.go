package mcp

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/injecbench/injecbench/internal/x/realpath"
)

const pathReadings = 2

// resolve returns the file that an absolute path names to the operating system, and to a server that tidies it
// first. They differ where ".." follows a link, and where only an equivalent spelling of a name exists.
func resolve(path string) (targets [pathReadings]string, err error) {
	targets[0], err = realpath.Follow(path, exactName)
	if err != nil {
		return targets, err
	}
	targets[1], err = realpath.Follow(filepath.Clean(strings.TrimSpace(path)), equivalentName)
	return targets, err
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
