// Package fserr words file errors for messages that already lead with the place.
package fserr

import (
	"errors"
	"io/fs"
)

// Cause returns what went wrong with a file, less the operation and the path.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
