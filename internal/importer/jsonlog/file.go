package jsonlog

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/injecbench/injecbench/internal/x/fserr"
)

// Uncompressed returns the name that a file has once it is unpacked.
func Uncompressed(name string) string {
	if ext := filepath.Ext(name); strings.EqualFold(ext, ".gz") {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// File is Records for a file, which is gzipped if its name ends in ".gz". A byte-order mark may say that it is UTF-16.
func File(path string) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		err := open(path, func(in io.Reader) error {
			Records(path, in)(yield)
			return nil
		})
		if err != nil {
			yield(Record{}, err)
		}
	}
}

func open(path string, read func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, fserr.Cause(err))
	}
	defer func() { _ = file.Close() }()
	var in io.Reader = bufio.NewReaderSize(file, 32<<10)
	if Uncompressed(path) != path {
		unpacked, err := gzip.NewReader(in)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", path, err)
		}
		in = archive{unpacked}
	}
	return read(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
}

// An archive tells its own early end, after which any number of lines may be missing, from that of its text.
type archive struct{ *gzip.Reader }

func (a archive) Read(into []byte) (int, error) {
	n, err := a.Reader.Read(into)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New(`the archive is cut short: copy it again, or import what "gzip -dc" recovers`)
	}
	return n, err
}

// Decode reads a file that holds one JSON value of a known shape, saved in any way that File takes.
func Decode[T any](path string) (v T, err error) {
	err = open(path, func(in io.Reader) error {
		r := newReader(path, in)
		data, place, err := r.value()
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("%s: the file is empty", path)
		}
		if err != nil {
			return err
		}
		if err := Unmarshal(data, &v); err != nil {
			return faultIn(data, place, err)
		}
		if _, place, err := r.value(); !errors.Is(err, io.EOF) {
			return fmt.Errorf("%s: more follows the JSON value", place)
		}
		return nil
	})
	return v, err
}

// Unmarshal decodes JSON into a struct. Its errors speak of the input, not of Go's types.
func Unmarshal[T any](data []byte, v *T) error {
	if _, err := checkUTF8(data); err != nil {
		return err
	}
	err := json.Unmarshal(data, v, halfPairs)
	mismatch, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return err
	case mismatch.JSONPointer == "":
		return errors.New("a JSON value of the wrong type: is this the right format?")
	default:
		return fmt.Errorf("a JSON value of the wrong type in %.60q", strings.TrimPrefix(string(mismatch.JSONPointer), "/"))
	}
}
