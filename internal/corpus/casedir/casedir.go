// Package casedir writes a folder of generated cases, all or nothing.
//
// Files are staged in a dot-folder, which is never read as cases, and move into place only once all
// of them are ready and none stands in the way. A manifest then records what was written, so that the
// next writer can tell its own stale files from the user's work.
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
	"github.com/injecbench/injecbench/internal/x/fserr"
)

const policyFile = "policy.yaml"

// Options say how a Folder treats what is already there, and who may read what it writes.
type Options struct {
	Force   bool // replace earlier output, and files of the same name
	Join    bool // without Force, add to earlier output that has other names and the same policy
	Private bool // only the owner may read the files and the new folders
}

// A Folder collects files until Commit. Its Add methods are safe for concurrent use.
type Folder struct {
	dir, stage string
	options    Options
	created    []string // the folders that Open made, deepest first
	earlier    manifest
	staying    manifest // the earlier cases that are still there, unless they are to be replaced

	mu     sync.Mutex
	staged manifest
}

// Open prepares to write into dir. The caller must Close the Folder.
func Open(dir string, o Options) (*Folder, error) {
	if dir == "" {
		return nil, errors.New("no folder to write to: give one with --out")
	}
	f := &Folder{dir: dir, options: o, staged: manifest{}}
	var err error
	if f.earlier, err = readManifest(dir); err != nil {
		return nil, err
	}
	if !o.Force {
		f.staying = f.earlier.cases(f.exists)
	}
	if len(f.staying) > 0 && !o.Join {
		return nil, f.occupied(f.staying.names()[0])
	}
	for d := filepath.Clean(dir); missing(d) && d != filepath.Dir(d); d = filepath.Dir(d) {
		f.created = append(f.created, d)
	}
	if err = os.MkdirAll(dir, f.mode(0o777)); err == nil {
		f.stage, err = os.MkdirTemp(dir, ".staging-")
	}
	if err != nil {
		f.Close()
		return nil, fmt.Errorf("cannot write to %s: %w", dir, fserr.Cause(err))
	}
	return f, nil
}

func (f *Folder) occupied(name string) error {
	return fmt.Errorf("%s already holds generated cases, such as %s: add --force to replace them all, or choose another --out", f.dir, name)
}

// Close discards whatever was not committed.
func (f *Folder) Close() {
	_ = os.RemoveAll(f.stage) // what remains is a dot-folder, and harmless
	for _, d := range f.created {
		_ = os.Remove(d) // fails, as it should, on a folder that holds files
	}
}

// AddCases stages one case file. The parts of its place, folders first and with no extension, may be any text.
func (f *Folder) AddCases(place []string, cases ...*corpus.Case) error {
	data, err := corpus.Marshal(cases...)
	if err != nil {
		return err
	}
	return f.AddYAML(place, data)
}

// AddYAML is AddCases for cases that are already written out.
func (f *Folder) AddYAML(place []string, data []byte) error {
	return f.add(safePath(place)+".yaml", data)
}

// AddPolicy stages the policy of a folder, which is the top one if it has no parts.
func (f *Folder) AddPolicy(folder []string, data []byte) error {
	return f.add(path.Join(safePath(folder), policyFile), data)
}

func (f *Folder) add(name string, data []byte) error {
	if _, taken := f.staying[name]; taken {
		return f.occupied(name)
	}
	sum := digest(data)
	f.mu.Lock()
	_, repeated := f.staged[name]
	f.staged[name] = sum
	f.mu.Unlock()
	if repeated {
		return fmt.Errorf("two files would be named %s", f.path(name))
	}
	if err := f.write(filepath.Join(f.stage, name), data); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.path(name), fserr.Cause(err))
	}
	return nil
}

// write never replaces a file: where letter case is ignored, two names can be one.
func (f *Folder) write(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), f.mode(0o777)); err != nil {
		return err
	}
	w, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode(0o666))
	if err != nil {
		return err
	}
	_, err = w.Write(data)
	return errors.Join(err, w.Close())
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

func isPolicy(name string) bool { return path.Base(name) == policyFile }
