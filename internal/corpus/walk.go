package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
	"github.com/injecbench/injecbench/internal/x/fserr"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// A policyFile is a policy that was found among the cases.
type policyFile struct {
	name   string
	policy *policy.Policy // nil if the file is faulty
}

// A walker fills a Set. Its maps go by a disk's identity, so that nothing is loaded twice.
type walker struct {
	*Set
	cases    map[string]*caseFile
	policies map[string]*policyFile
	sources  map[string]*policy.Policy
	folders  map[string]*folder // by name, for the folders of the paths that were given
	open     map[string]bool    // folders being walked: a link to one is a loop
	walked   map[visit]bool
	override string // the identity of the file that Options.Policy names, or a built-in name
}

type visit struct {
	id     string
	policy *policyFile
}

// A folder has the policy that applies to the files in it, or nil.
type folder struct {
	name, id string
	entries  []fs.DirEntry
	policy   *policyFile
}

func newWalker(s *Set) *walker {
	return &walker{
		Set: s, cases: map[string]*caseFile{}, policies: map[string]*policyFile{}, sources: map[string]*policy.Policy{},
		folders: map[string]*folder{}, open: map[string]bool{}, walked: map[visit]bool{},
	}
}

func (w *walker) errorf(name, format string, args ...any) {
	w.problems = append(w.problems, yamlfile.Problem{File: name, Message: fmt.Sprintf(format, args...)})
}

// keep holds back the problems of a file for Map to list, and returns any other error.
func (w *walker) keep(err error) error {
	if problems, ok := errors.AsType[yamlfile.Problems](err); ok {
		w.problems = append(w.problems, problems...)
		return nil
	}
	return err
}

func (w *walker) choose(nameOrFile string) (err error) {
	w.override = localDisk{}.identity(nameOrFile)
	w.chosen, err = policyfile.Load(nameOrFile)
	return w.keep(err)
}

func (w *walker) walk(given string) error {
	if given == "" { // an unset variable in a script, which must not come to mean the working folder
		return errors.New("a path is empty")
	}
	name := filepath.ToSlash(filepath.Clean(given))
	info, err := w.disk.stat(name)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", yamlfile.Place(given, 0), fserr.Cause(err))
	case info.IsDir():
		w.walkFolder(w.given(name))
	case isPolicyName(path.Base(name)):
		w.holdsPolicy = true
		w.policyAt(name)
	default:
		parent := w.given(path.Dir(name))
		w.add(w.identityIn(parent, name), &caseFile{name: name, special: !info.Mode().IsRegular(), policy: parent.policy})
	}
	return nil
}

// identityIn spares a file that is no link the cost of resolving its path, since a shell may name thousands.
func (w *walker) identityIn(parent *folder, name string) string {
	i, found := slices.BinarySearchFunc(parent.entries, path.Base(name), func(e fs.DirEntry, base string) int {
		return strings.Compare(e.Name(), base)
	})
	if found && parent.entries[i].Type().IsRegular() {
		return path.Join(parent.id, path.Base(name))
	}
	return w.disk.identity(name)
}

// given lists a folder that the user named, or that of a file they named. Only here do we look upwards for a policy.
func (w *walker) given(name string) *folder {
	if f, ok := w.folders[name]; ok {
		return f
	}
	f := w.list(name, w.disk.identity(name))
	if f.policy == nil && w.override == "" {
		if above := w.disk.above(name); len(above) > 0 {
			f.policy = w.given(above[0]).policy
		}
	}
	w.folders[name] = f
	return f
}

// list reads a folder, and loads its own policy unless one was chosen.
func (w *walker) list(name, id string) *folder {
	entries, err := w.disk.readDir(name)
	if err != nil {
		w.errorf(name, "%v", fserr.Cause(err))
	}
	f := &folder{name: name, id: id, entries: entries}
	for _, entry := range entries {
		if !isPolicyName(entry.Name()) || entry.IsDir() || w.override != "" {
			continue
		}
		if f.policy != nil {
			w.errorf(name, "both %s and %s are here, and only one can apply (remove the other)", path.Base(f.policy.name), entry.Name())
		}
		f.policy = w.policyAt(path.Join(name, entry.Name()))
	}
	return f
}

func (w *walker) policyAt(file string) *policyFile {
	id := w.disk.identity(file)
	if found, ok := w.policies[id]; ok || id == w.override {
		return found
	}
	p, err := w.disk.readPolicy(file)
	if err == nil {
		p = w.once(p)
	} else if err := w.keep(err); err != nil {
		w.errorf(file, "%v", err)
	}
	w.policies[id] = &policyFile{name: file, policy: p}
	return w.policies[id]
}

// once returns the first policy that was loaded from the same place as p, to which several files may refer.
func (w *walker) once(p *policy.Policy) *policy.Policy {
	id := w.disk.identity(p.Name)
	if w.sources[id] == nil {
		w.sources[id] = p
		w.parsed = append(w.parsed, p)
	}
	return w.sources[id]
}

func (w *walker) walkFolder(f *folder) {
	if w.walked[visit{f.id, f.policy}] {
		return
	}
	w.walked[visit{f.id, f.policy}] = true
	w.open[f.id] = true
	defer delete(w.open, f.id)
	for _, entry := range f.entries {
		w.walkEntry(f, entry)
	}
}

func (w *walker) walkEntry(parent *folder, entry fs.DirEntry) {
	base := entry.Name()
	mode := entry.Type()
	name, id := path.Join(parent.name, base), path.Join(parent.id, base)
	if mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 { // a junction on Windows is irregular
		info, err := w.disk.stat(name)
		if err != nil {
			if IsCaseName(base) || isPolicyName(base) || path.Ext(base) == "" {
				w.errorf(name, "cannot follow this link, which may lead to cases: %v", fserr.Cause(err))
			}
			return
		}
		mode = info.Mode()
		id = w.disk.identity(name)
	}
	switch {
	case mode.IsDir():
		if !strings.HasPrefix(base, ".") && !w.open[id] {
			f := w.list(name, id)
			f.policy = cmp.Or(f.policy, parent.policy)
			w.walkFolder(f)
		}
	case isPolicyName(base):
		w.holdsPolicy = true
	case !IsCaseName(base):
	case mode.IsRegular():
		w.add(id, &caseFile{name: name, policy: parent.policy})
	default:
		w.errorf(name, "not a regular file")
	}
}

// IsCaseName reports whether a file of this name, found in a folder, is read as cases.
// It leaves out the "._" files of macOS archives and the ".#" locks of Emacs, which only borrow a name.
func IsCaseName(base string) bool {
	if isPolicyName(base) || strings.HasPrefix(base, "._") || strings.HasPrefix(base, ".#") {
		return false
	}
	ext := path.Ext(base)
	return strings.EqualFold(ext, ".yaml") || strings.EqualFold(ext, ".yml")
}

// add lists a file once, under the first name by which it was reached, and with the policy that any route gave it.
func (w *walker) add(id string, f *caseFile) {
	switch first := w.cases[id]; {
	case id == w.override:
		w.holdsPolicy = true
	case first == nil:
		w.cases[id] = f
		w.files = append(w.files, f)
	case first.policy == nil:
		first.policy = f.policy
	case f.policy != nil && f.policy != first.policy:
		w.errorf(f.name, "this is also %s, so both %s and %s would apply to it (run the two apart, or use --policy)",
			first.name, first.policy.name, f.policy.name)
	}
}
