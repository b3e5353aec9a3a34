package importer

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/importer/jsonlog"
	"github.com/injecbench/injecbench/internal/x/fserr"
)

// A File is one input file.
type File struct {
	Path string // as the user would type it
	Abs  string // absolute, with the links among its folders resolved
}

// Files lists, once each, the files that paths name and the files below them that have one of the
// extensions, gzipped or not. It follows links, and counts hidden names and other files in skipped.
func Files(paths, extensions []string, skipped *Counts) ([]File, error) {
	l := lister{extensions: extensions, skipped: skipped, seen: map[string]bool{}}
	for _, path := range paths {
		if err := l.named(path); err != nil {
			return nil, err
		}
	}
	return l.files, nil
}

type lister struct {
	extensions []string
	skipped    *Counts
	seen       map[string]bool // by absolute path
	files      []File
}

func (l *lister) named(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return unreadable(path, err)
	}
	if info.IsDir() {
		return l.folder(path)
	}
	dir, err := resolve(filepath.Dir(path))
	if err != nil {
		return err
	}
	l.add(File{Path: path, Abs: filepath.Join(dir, filepath.Base(path))})
	return nil
}

func (l *lister) folder(path string) error {
	abs, err := resolve(path)
	if err != nil || l.seen[abs] {
		return err
	}
	l.seen[abs] = true
	entries, err := os.ReadDir(path)
	if err != nil {
		return unreadable(path, err)
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			l.skipped.Add("hidden files and folders", filepath.Join(path, entry.Name()))
			continue
		}
		if err := l.found(File{filepath.Join(path, entry.Name()), filepath.Join(abs, entry.Name())}, entry.Type()); err != nil {
			return err
		}
	}
	return nil
}

func (l *lister) found(file File, mode fs.FileMode) error {
	if mode&fs.ModeSymlink != 0 {
		info, err := os.Stat(file.Path)
		if err != nil {
			return unreadable(file.Path, err)
		}
		mode = info.Mode()
	}
	switch {
	case mode.IsDir():
		return l.folder(file.Path)
	case mode.IsRegular() && slices.Contains(l.extensions, strings.ToLower(filepath.Ext(jsonlog.Uncompressed(file.Path)))):
		l.add(file)
	default:
		l.skipped.Add("files that do not end in "+strings.Join(l.extensions, ", ")+", with or without .gz", file.Path)
	}
	return nil
}

func (l *lister) add(file File) {
	if !l.seen[file.Abs] {
		l.seen[file.Abs] = true
		l.files = append(l.files, file)
	}
}

func resolve(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if err != nil {
		return "", unreadable(dir, err)
	}
	return abs, nil
}

func unreadable(path string, err error) error {
	return fmt.Errorf("cannot read %s: %w", path, fserr.Cause(err))
}

// Stem returns a path less its extension, and less ".gz" after that.
func Stem(path string) string {
	path = jsonlog.Uncompressed(path)
	return strings.TrimSuffix(path, filepath.Ext(path))
}

// Names gives each file a name of its own: its path below the folder that all share, with forward
// slashes, and less its extension where that leaves it distinct.
func Names(files []File) []string {
	shared := ""
	for i, file := range files {
		dir := filepath.ToSlash(filepath.Dir(file.Abs)) + "/"
		if i == 0 {
			shared = dir
		}
		for !strings.HasPrefix(dir, shared) {
			shared = shared[:strings.LastIndex(shared[:len(shared)-1], "/")+1]
		}
	}
	names, taken := make([]string, len(files)), map[string]bool{}
	for i, file := range files {
		full := strings.ToValidUTF8(strings.TrimPrefix(filepath.ToSlash(file.Abs), shared), "_")
		name := Stem(full)
		for ; taken[strings.ToLower(name)]; full += "_" {
			name = full
		}
		names[i] = name
		taken[strings.ToLower(name)] = true
	}
	return names
}
