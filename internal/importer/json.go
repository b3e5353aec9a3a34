package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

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
	err := json.Unmarshal(data, v)
	if err == nil {
		return nil
	}
	at := func(offset int64) int {
		return line + bytes.Count(data[:min(max(int(offset)-1, 0), len(data))], []byte("\n"))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: not valid JSON: %w", path, at(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return fmt.Errorf("%s:%d: unexpected JSON %s: is this the right format?", path, line, mismatch.Value)
		}
		// Its offset is of no use: inside a type that decodes itself, it counts from that type's start.
		return fmt.Errorf("%s:%d: unexpected JSON %s in %q", path, line, mismatch.Value, mismatch.Field)
	}
	return fmt.Errorf("%s:%d: %w", path, line, err)
}

func unreadable(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}
