package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	fastjson "github.com/segmentio/encoding/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/injecbench/injecbench/internal/x/fserr"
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
		if err := CheckSyntax(path, 1, data); err != nil {
			return err
		}
		if err := Unmarshal(data, &v); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
	return v, err
}

// CheckSyntax checks JSON that starts on the given line of a file. Its error names the line at fault.
func CheckSyntax(path string, line int, data []byte) error {
	if json.Valid(data) {
		return nil
	}
	err := json.Unmarshal(data, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line += bytes.Count(data[:min(max(int(syntax.Offset)-1, 0), len(data))], []byte("\n"))
	}
	return fmt.Errorf("%s:%d: not valid JSON: %w", path, line, err)
}

// Unmarshal decodes JSON whose syntax and depth encoding/json has already checked. Logs are unions
// within unions, each decoded in turn, and encoding/json would check every level again.
// Raw parts of v share the memory of data. Its errors speak of the input, not of Go's types.
func Unmarshal[T any](data []byte, v *T) error {
	_, err := fastjson.Parse(data, v, fastjson.DontCopyRawMessage)
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return err
	case mismatch.Field == "":
		return errors.New("a JSON value of the wrong type: is this the right format?")
	default:
		return fmt.Errorf("a JSON value of the wrong type in %.60q", mismatch.Field)
	}
}

func unreadable(path string, err error) error {
	return fmt.Errorf("cannot read %s: %w", path, fserr.Cause(err))
}
