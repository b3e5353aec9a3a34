package casedir

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// manifestFile is in the format of sha256sum, so "sha256sum -c" lists the files edited since.
const manifestFile = ".injecbench-generated"

// A manifest gives the digest of each file by its name, which has forward slashes.
type manifest map[string]string

func (m manifest) names() []string { return slices.Sorted(maps.Keys(m)) }

// cases returns the case files of m for which keep holds.
func (m manifest) cases(keep func(name string) bool) manifest {
	kept := maps.Clone(m)
	maps.DeleteFunc(kept, func(name, _ string) bool { return isPolicy(name) || !keep(name) })
	return kept
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func readManifest(dir string) (manifest, error) {
	file := filepath.Join(dir, manifestFile)
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	m := manifest{}
	for i, line := range strings.Split(string(data), "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		sum, name, _ := strings.Cut(line, "  ")
		if !filepath.IsLocal(name) || path.Ext(name) != ".yaml" {
			return nil, fmt.Errorf("%s:%d: the list of generated files is damaged: delete it along with the generated cases", file, i+1)
		}
		m[name] = sum
	}
	return m, nil
}

func (f *Folder) record(m manifest) error {
	var text bytes.Buffer
	for _, name := range m.names() {
		fmt.Fprintf(&text, "%s  %s\n", m[name], name)
	}
	staged := filepath.Join(f.stage, manifestFile)
	if err := f.write(staged, text.Bytes()); err != nil {
		return err
	}
	return os.Rename(staged, f.path(manifestFile))
}
