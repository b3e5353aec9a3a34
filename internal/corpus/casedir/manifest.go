package casedir

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/x/outfile"
)

// manifestFile is in the format of sha256sum, so "sha256sum -c" lists the files edited since.
const manifestFile = ".injecbench-generated"

// A manifest gives the digest of each file by its name, which has forward slashes.
type manifest map[string]string

// unfinished stands for the digest of a case file that a writer has set out to write or remove.
// Whatever it holds, it is not the user's.
const unfinished = "unfinished"

func (m manifest) names() []string { return slices.Sorted(maps.Keys(m)) }

// cases returns the finished case files of m for which keep holds.
func (m manifest) cases(keep func(name string) bool) manifest {
	kept := maps.Clone(m)
	maps.DeleteFunc(kept, func(name, sum string) bool { return isSetting(name) || sum == unfinished || !keep(name) })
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
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		sum, name, _ := strings.Cut(line, "  ")
		if !filepath.IsLocal(name) || path.Ext(name) != ".yaml" && name != ToolsFile {
			return nil, fmt.Errorf("%s:%d: the list of generated files is damaged: delete it along with the generated cases", file, i+1)
		}
		m[name] = sum
	}
	return m, nil
}

func (f *Folder) record(m manifest) error {
	return outfile.Write(f.path(manifestFile), f.mode(0o666), func(w io.Writer) error {
		for _, name := range m.names() {
			if _, err := fmt.Fprintf(w, "%s  %s\n", m[name], name); err != nil {
				return err
			}
		}
		return nil
	})
}
