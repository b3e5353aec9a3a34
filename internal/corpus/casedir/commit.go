package casedir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/x/fserr"
)

// Changes tell what Commit did beyond writing the staged files. Paths start with the folder as given.
type Changes struct {
	Removed      []string // earlier output that the new output does not replace
	KeptPolicies []string // policies and tool lists that the user wrote or edited, which stay in force
	OtherCases   []string // the user's own or edited case files, which a run of the folder includes
}

// lockFile stays: were it removed, two writers could each hold a lock on a file of that name.
const lockFile = ".injecbench-lock"

// Commit writes the staged files, and removes what is left of earlier output. It never replaces a
// policy, nor removes a file, that the user has written or edited.
func (f *Folder) Commit() (Changes, error) {
	lock := flock.New(f.path(lockFile), flock.SetPermissions(f.mode(0o666)))
	err := os.MkdirAll(f.dir, f.mode(0o777))
	if err == nil {
		err = lock.Lock()
	}
	if err != nil {
		return Changes{}, fmt.Errorf("cannot write to %s: %w", f.dir, fserr.Cause(err))
	}
	defer func() { _ = lock.Unlock() }()

	if err := f.survey(); err != nil { // another writer may have finished since Open
		return Changes{}, err
	}
	var changes Changes
	changes.KeptPolicies = f.yieldToUsersPolicies()
	if err := f.checkWayIsClear(); err != nil {
		return Changes{}, err
	}
	if err := f.keepFromGit(); err != nil {
		return Changes{}, fmt.Errorf("cannot write to %s: %w", f.dir, fserr.Cause(err))
	}
	stale := f.stale()
	if err := f.replace(stale); err != nil {
		return Changes{}, fmt.Errorf("cannot write to %s: %w", f.dir, err)
	}
	for _, name := range stale {
		changes.Removed = append(changes.Removed, f.path(name))
	}
	changes.OtherCases = f.otherCases()
	return changes, nil
}

// yieldToUsersPolicies unstages each policy or tool list in whose place the user has one, and returns those.
func (f *Folder) yieldToUsersPolicies() (kept []string) {
	for _, name := range f.staged.names() {
		if !isSetting(name) {
			continue
		}
		inForce := f.path(name)
		if isPolicy(name) {
			inForce = corpus.PolicyPath(filepath.Dir(inForce)) // may be policy.yml, beside which ours would stop a run
		}
		generated := f.holds(name, f.earlier) || f.holds(name, f.staged)
		if inForce != f.path(name) || f.exists(name) && !generated {
			kept = append(kept, inForce)
			delete(f.staged, name)
		}
	}
	return kept
}

func (f *Folder) checkWayIsClear() error {
	for name, sum := range f.earlier {
		_, repeated := f.staged[name]
		if sum == unfinished && !repeated && !f.options.Force {
			return fmt.Errorf("an earlier command was stopped while it wrote to %s: repeat it, or add --force to replace all generated cases there", f.dir)
		}
	}
	for _, name := range f.staged.names() {
		if err := f.checkMayWrite(name); err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) checkMayWrite(name string) error {
	info, err := os.Lstat(f.path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("cannot write %s: %w", f.path(name), fserr.Cause(err))
	case info.IsDir():
		return fmt.Errorf("cannot write %s: it is a folder", f.path(name))
	case isPolicy(name) && len(f.staying) > 0 && !f.holds(name, f.staged):
		return fmt.Errorf("%s already holds generated cases under another policy: name all sources in one import with --force, or choose another --out", f.dir)
	case isSetting(name), f.options.Force, f.earlier[name] == unfinished:
		return nil
	case f.staying[name] != "":
		return f.occupied(name)
	default:
		return fmt.Errorf("%s exists: add --force to replace it, or choose another --out", f.path(name))
	}
}

// stale returns the earlier output that is neither joined nor replaced, and that the user has not edited.
func (f *Folder) stale() (names []string) {
	if len(f.staying) > 0 {
		return nil
	}
	for _, name := range f.earlier.names() {
		if _, replaced := f.staged[name]; !replaced && f.holds(name, f.earlier) {
			names = append(names, name)
		}
	}
	return names
}

// holds reports whether the folder has the named file, exactly as m recorded it.
func (f *Folder) holds(name string, m manifest) bool {
	if m[name] == unfinished {
		return f.exists(name)
	}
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
