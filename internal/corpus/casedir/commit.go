package casedir

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/injecbench/injecbench/internal/corpus"
)

// Changes tell what Commit did beyond writing the staged files. Paths start with the folder as given.
type Changes struct {
	Removed      []string // earlier output that the new output does not replace
	KeptPolicies []string // policies that the user wrote or edited, which stay in force
	OtherCases   []string // the user's own or edited case files, which a run of the folder includes
}

// Commit moves the staged files into place, and removes what is left of earlier output. It never
// replaces a policy, nor removes a file, that the user has written or edited.
func (f *Folder) Commit() (Changes, error) {
	var changes Changes
	for _, name := range f.staged.names() {
		info, err := os.Lstat(f.path(name))
		switch {
		case isPolicy(name) && f.policyFor(name) != f.path(name): // such as policy.yml, beside which ours would stop a run
			changes.KeptPolicies = append(changes.KeptPolicies, f.policyFor(name))
			delete(f.staged, name)
		case missing(f.path(name)):
		case err != nil:
			return Changes{}, fmt.Errorf("cannot write %s: %w", f.path(name), err)
		case info.IsDir():
			return Changes{}, fmt.Errorf("cannot write %s: it is a folder", f.path(name))
		case isPolicy(name) && !f.holds(name, f.earlier) && !f.holds(name, f.staged):
			changes.KeptPolicies = append(changes.KeptPolicies, f.path(name))
			delete(f.staged, name)
		case isPolicy(name) && len(f.staying) > 0 && !f.holds(name, f.staged):
			return Changes{}, fmt.Errorf("%s already holds generated cases under another policy: name all sources in one import with --force, or choose another --out", f.dir)
		case !isPolicy(name) && !f.options.Force:
			return Changes{}, fmt.Errorf("%s exists: add --force to replace it, or choose another --out", f.path(name))
		}
	}
	if err := f.replace(&changes); err != nil {
		return Changes{}, fmt.Errorf("cannot write to %s: %w", f.dir, err)
	}
	changes.OtherCases = f.otherCases()
	return changes, nil
}

// policyFor returns the policy file of the folder in which the named file goes.
func (f *Folder) policyFor(name string) string { return corpus.PolicyPath(filepath.Dir(f.path(name))) }

func (f *Folder) replace(changes *Changes) error {
	// Until the end the manifest names old and new files alike, so an interruption strands neither.
	both := maps.Clone(f.staged)
	maps.Copy(both, f.earlier)
	if err := f.record(both); err != nil {
		return err
	}
	for _, name := range f.staged.names() {
		if err := os.MkdirAll(filepath.Dir(f.path(name)), f.mode(0o777)); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(f.stage, name), f.path(name)); err != nil {
			return err
		}
	}
	if len(f.staying) > 0 {
		maps.Copy(both, f.staged)
		f.staged = both
	}
	for _, name := range f.earlier.names() {
		if _, replaced := f.staged[name]; replaced || !f.holds(name, f.earlier) {
			continue
		}
		if err := f.remove(name); err != nil {
			return err
		}
		changes.Removed = append(changes.Removed, f.path(name))
	}
	return f.record(f.staged)
}

// remove deletes a file and the folders that this leaves empty. The name comes from a manifest,
// which anyone may have written, so it is not followed out of the folder.
func (f *Folder) remove(name string) error {
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if err := root.Remove(name); err != nil {
		return err
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := root.Lstat(dir); err != nil || !info.IsDir() || root.Remove(dir) != nil {
			break
		}
	}
	return nil
}

// holds reports whether the folder has the named file, exactly as m recorded it.
func (f *Folder) holds(name string, m manifest) bool {
	data, err := os.ReadFile(f.path(name))
	return err == nil && digest(data) == m[name]
}

func (f *Folder) otherCases() []string {
	var others []string
	// The files are in place by now, and a folder that cannot be listed is for a run to report.
	_ = fs.WalkDir(os.DirFS(f.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name != "." && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if _, ours := f.staged[name]; !ours && corpus.IsCaseName(path.Base(name)) {
			others = append(others, f.path(name))
		}
		return nil
	})
	return others
}
