// Package outfile writes files whole or not at all.
package outfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write makes path hold what write produces, and makes its folder if need be. If anything fails, an
// earlier file at path stays as it was. A new file gets perm less the umask; a replaced file never
// becomes more open than it was. A symbolic link is followed, and a device or pipe is written in place.
func Write(path string, perm fs.FileMode, write func(io.Writer) error) error {
	if err := replace(path, perm, write); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	return nil
}

func replace(path string, perm fs.FileMode, write func(io.Writer) error) error {
	if old, err := os.Stat(path); err == nil {
		if !old.Mode().IsRegular() {
			return fill(path, 0, perm, write)
		}
		perm &= old.Mode().Perm()
		path, err = filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	temp := filepath.Join(dir, ".injecbench-"+rand.Text()+".tmp")
	err := fill(temp, os.O_CREATE|os.O_EXCL, perm, write)
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}

func fill(path string, flag int, perm fs.FileMode, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|flag, perm)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(f, 32<<10)
	err = write(w)
	if err == nil {
		err = w.Flush()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	return err
}

// cause drops the name of the temporary file, which means nothing to the user.
func cause(err error) error {
	switch err.(type) { //nolint:errorlint // a wrapped error comes from the caller, and keeps its words
	case *fs.PathError, *os.LinkError:
		return errors.Unwrap(err)
	}
	return err
}
