package casedir

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/x/outfile"
)

// The mark stands in each folder whose files are changing. It has a case file's name and is no case,
// so a run of that folder, or of any above it, fails.
const (
	markFile = "UNFINISHED.yaml"
	markText = "# Cases are missing here: the command that writes them is still at work, or was stopped.\n" + corpus.Unfinished + "\n"
)

// replace can be stopped at any point. The files are then all old, all new, or marked, and the
// manifest tells the next writer which of them to take over.
func (f *Folder) replace(stale []string) error {
	root, err := os.OpenRoot(f.dir) // anyone may have written the manifest, so its names are not followed out of the folder
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()

	for _, name := range stale {
		if _, err := root.Lstat(name); err != nil {
			return err
		}
	}
	changing := slices.Concat(f.staged.names(), stale)
	during := f.manifestDuring(changing)
	if err := f.record(during); err != nil {
		return err
	}
	folders := foldersOf(changing)
	for _, folder := range folders {
		if err := f.mark(folder); err != nil {
			return err
		}
	}
	if err := f.writeStaged(); err != nil {
		return err
	}
	for _, name := range stale {
		if err := root.Remove(name); err != nil {
			return err
		}
	}
	if err := f.unmark(root, folders); err != nil {
		return err
	}
	if len(f.staying) > 0 {
		maps.Copy(during, f.staged)
		f.staged = during
	}
	return f.record(f.staged)
}

// manifestDuring names old and new files alike. A policy keeps a digest, since the user may edit it at any time.
func (f *Folder) manifestDuring(changing []string) manifest {
	during := maps.Clone(f.staged)
	maps.Copy(during, f.earlier)
	for _, name := range changing {
		if !isSetting(name) {
			during[name] = unfinished
		}
	}
	return during
}

// foldersOf returns the folders of the case files among names.
func foldersOf(names []string) []string {
	folders := map[string]bool{}
	for _, name := range names {
		if !isSetting(name) {
			folders[path.Dir(name)] = true
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

func (f *Folder) mark(folder string) error {
	name := path.Join(folder, markFile)
	if f.exists(name) {
		return nil
	}
	return f.writeWhole(name, strings.NewReader(markText))
}

// unmark removes the marks in folders and those of an interrupted writer, then the folders that are left empty.
func (f *Folder) unmark(root *os.Root, folders []string) error {
	for _, folder := range folders {
		if err := os.Remove(f.path(path.Join(folder, markFile))); err != nil {
			return err
		}
	}
	interrupted := slices.DeleteFunc(f.earlier.names(), func(name string) bool { return f.earlier[name] != unfinished })
	for _, folder := range foldersOf(interrupted) {
		if err := removeIfThere(root.Remove, path.Join(folder, markFile)); err != nil {
			return err
		}
	}
	for _, folder := range foldersOf(f.earlier.names()) {
		removeEmpty(root, folder)
	}
	return nil
}

func (f *Folder) writeWhole(name string, data io.Reader) error {
	if err := os.MkdirAll(f.path(path.Dir(name)), f.mode(0o777)); err != nil {
		return err
	}
	return outfile.Write(f.path(name), f.mode(0o666), func(w io.Writer) error {
		_, err := io.Copy(w, data)
		return err
	})
}

// writeStaged clears the way for all files before it writes one: where letter case is ignored, two
// names can be one, and the second must then fail.
func (f *Folder) writeStaged() error {
	names := f.staged.names()
	for _, name := range names {
		if err := removeIfThere(os.Remove, f.path(name)); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := f.write(name, f.spool.Reader(f.extents[name])); err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) write(name string, data io.Reader) error {
	if isSetting(name) { // half of one would pass for the user's
		return f.writeWhole(name, data)
	}
	w, err := os.OpenFile(f.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode(0o666))
	if err != nil {
		return err
	}
	_, err = io.Copy(w, data)
	return errors.Join(err, w.Close())
}

func removeIfThere(remove func(string) error, name string) error {
	if err := remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// removeEmpty removes a folder and those above it, as far as they are empty.
func removeEmpty(root *os.Root, folder string) {
	for ; folder != "."; folder = path.Dir(folder) {
		info, err := root.Lstat(folder)
		if err != nil || !info.IsDir() {
			return
		}
		if err := root.Remove(folder); err != nil {
			return
		}
	}
}
