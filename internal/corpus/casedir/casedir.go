// Package casedir writes a folder of generated cases, all or nothing.
//
// Files wait in a spool that has no name, and are written only once all of them are ready and none
// stands in the way. While they are, the folder is locked against other writers and marked so that no
// run accepts it. A manifest then records what was written, so that the next writer can tell its own
// stale files from the user's work.
package casedir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/x/outfile"
)

const policyFile = "policy.yaml"

// ToolsFile is the name of the OpenAI tool list that an import puts beside the policy.
const ToolsFile = "tools.json"

// Options say how a Folder treats what is already there, and who may read what it writes.
type Options struct {
	Force   bool // replace earlier output, and files of the same name
	Join    bool // without Force, add to earlier output that has other names and the same policy
	Private bool // only the owner may read the files and the new folders
	Ignored bool // git is told to leave the folder out, unless it holds other files
}

// A Folder collects files until Commit. Its Add methods are safe for concurrent use.
type Folder struct {
	dir     string
	options Options
	earlier manifest
	staying manifest // the earlier cases that are still there, unless they are to be replaced
	spool   *outfile.Spool

	mu      sync.Mutex
	staged  manifest
	extents map[string]outfile.Extent
}

// Open prepares to write into dir, which it leaves as it is. The caller must Close the Folder.
func Open(dir string, o Options) (*Folder, error) {
	if dir == "" {
		return nil, errors.New("no folder to write to: give one with --out")
	}
	f := &Folder{dir: dir, options: o, staged: manifest{}, extents: map[string]outfile.Extent{}}
	if err := f.survey(); err != nil {
		return nil, err
	}
	existing := filepath.Clean(dir)
	for missing(existing) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	var err error
	f.spool, err = outfile.NewSpool(existing)
	if err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	return f, nil
}

// Dir returns the folder, as it was given.
func (f *Folder) Dir() string { return f.dir }

// survey finds the earlier output, and refuses it unless it may be replaced or joined.
func (f *Folder) survey() (err error) {
	f.earlier, err = readManifest(f.dir)
	if err != nil || f.options.Force {
		return err
	}
	f.staying = f.earlier.cases(f.exists)
	if len(f.staying) > 0 && !f.options.Join {
		return f.occupied(f.staying.names()[0])
	}
	return nil
}

func (f *Folder) occupied(name string) error {
	return fmt.Errorf("%s already holds generated cases, such as %s: add --force to replace them all, or choose another --out", f.dir, name)
}

// Close discards whatever was not committed.
func (f *Folder) Close() { f.spool.Close() }

// AddCases stages one case file. The parts of its place, folders first and with no extension, may be any text.
// A case that no run would read is refused with [corpus.ErrTooLarge].
func (f *Folder) AddCases(place []string, cases ...*corpus.Case) error {
	data, err := corpus.MarshalReadable(cases...)
	if err != nil {
		return err
	}
	return f.AddYAML(place, data)
}

// AddYAML is AddCases for cases that are already written out.
func (f *Folder) AddYAML(place []string, data []byte) error {
	name := safePath(place) + ".yaml"
	if len(data) > corpus.MaxFileBytes {
		return fmt.Errorf("cannot write %s: %w", f.path(name), corpus.ErrTooLarge)
	}
	return f.add(name, data)
}

// AddPolicy stages the policy of a folder, which is the top one if it has no parts.
func (f *Folder) AddPolicy(folder []string, data []byte) error {
	return f.add(path.Join(safePath(folder), policyFile), data)
}

// AddTools stages the tool list of the top folder.
func (f *Folder) AddTools(data []byte) error { return f.add(ToolsFile, data) }

func (f *Folder) add(name string, data []byte) error {
	if _, taken := f.staying[name]; taken {
		return f.occupied(name)
	}
	extent, err := f.spool.Put(data)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.path(name), err)
	}
	sum := digest(data)
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, repeated := f.staged[name]; repeated {
		return fmt.Errorf("two files would be named %s", f.path(name))
	}
	f.staged[name] = sum
	f.extents[name] = extent
	return nil
}

func (f *Folder) mode(m fs.FileMode) fs.FileMode {
	if f.options.Private {
		return m & 0o700
	}
	return m
}

func (f *Folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *Folder) exists(name string) bool { return !missing(f.path(name)) }

func missing(file string) bool {
	_, err := os.Lstat(file)
	return errors.Is(err, fs.ErrNotExist)
}

// isSetting reports whether a file serves the cases of its folder. The user may write or edit such a one, and it then stays.
func isSetting(name string) bool { return isPolicy(name) || name == ToolsFile }

func isPolicy(name string) bool { return path.Base(name) == policyFile }
