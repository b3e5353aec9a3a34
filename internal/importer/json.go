package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxJSONBytes limits one JSON value: a whole .json file, or one line of JSON lines.
const MaxJSONBytes = 1 << 30

// ErrTooLarge refuses a value past MaxJSONBytes.
var ErrTooLarge = fmt.Errorf("more than %d MiB of JSON in one value: split it up", MaxJSONBytes>>20)

// Read hands the text of a file to read, as UTF-8 with no byte-order mark.
func Read(path string, read func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return unreadable(path, err)
	}
	defer func() { _ = file.Close() }()
	return read(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
}

// ReadJSON decodes a file that holds one JSON value.
func ReadJSON[T any](path string) (v T, err error) {
	err = Read(path, func(r io.Reader) error {
		data, err := io.ReadAll(io.LimitReader(r, MaxJSONBytes+1))
		if len(data) > MaxJSONBytes {
			err = ErrTooLarge
		}
		if err != nil {
			return unreadable(path, err)
		}
		return Decode(path, 1, data, &v)
	})
	return v, err
}

// Decode decodes JSON that starts on the given line of a file. Its error names the line at fault.
func Decode[T any](path string, line int, data []byte, v *T) error {
	err := Unmarshal(data, v)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line += bytes.Count(data[:min(max(int(syntax.Offset)-1, 0), len(data))], []byte("\n"))
		return fmt.Errorf("%s:%d: not valid JSON: %w", path, line, err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Unmarshal is json.Unmarshal with errors that speak of the input, not of Go's types.
func Unmarshal[T any](data []byte, v *T) error {
	err := json.Unmarshal(data, v)
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return err
	case mismatch.Field == "":
		return fmt.Errorf("unexpected JSON %s: is this the right format?", mismatch.Value)
	default:
		return fmt.Errorf("unexpected JSON %s in %.40q", mismatch.Value, mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:])
	}
}

func unreadable(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}
