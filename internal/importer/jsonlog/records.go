package jsonlog

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/injecbench/injecbench/internal/x/fserr"
)

// A Record is a value at the top of a file, or an element of a list that is.
type Record struct {
	Node
	Place Place
}

// A Place is where a Record starts.
type Place struct {
	File    string
	Line    int
	Element int // from 1; zero outside a list
}

func (p Place) String() string {
	if p.Element == 0 {
		return p.File + ":" + strconv.Itoa(p.Line)
	}
	return fmt.Sprintf("%s:%d, element %d", p.File, p.Line, p.Element)
}

// ErrCutLine ends a file of JSON lines whose writer was stopped in mid-line. The records before it are sound.
var ErrCutLine = errors.New("the last line is cut short")

// Records yields the records of UTF-8 text that holds any number of JSON values, bare or as server-sent
// events, and holds only one in memory. A list with no elements is a record itself. NaN and Infinity
// become strings. An error is the last thing yielded: it names its place, and comes with it.
func Records(file string, in io.Reader) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		r := newReader(file, in)
		for {
			record, err := r.next()
			if errors.Is(err, io.EOF) {
				return
			}
			if !yield(record, err) || err != nil {
				return
			}
		}
	}
}

type reader struct {
	file   string
	text   *text
	tokens *jsontext.Decoder

	element  int // how many the open list has had
	lastDone int // the line on which the latest value at the top ended
	opened   int // the first line after that which is not blank
}

func newReader(file string, in io.Reader) *reader {
	source := &text{in: bufio.NewReaderSize(in, 64<<10)}
	// Repeated keys are left to whatever reads the value.
	return &reader{file: file, text: source, tokens: jsontext.NewDecoder(source, halfPairs, jsontext.AllowDuplicateNames(true))}
}

func (r *reader) next() (Record, error) {
	kind := r.tokens.PeekKind()
	inList := r.tokens.StackDepth() > 0
	if !inList {
		r.opened = r.text.lastLine
	}
	switch {
	case kind == '[' && !inList:
		r.element = 0
		_, _ = r.tokens.ReadToken() // the one that was peeked at
		return r.next()
	case kind == ']' && inList:
		_, _ = r.tokens.ReadToken()
		r.endValue()
		if r.element == 0 {
			return Record{Node: List(nil), Place: Place{File: r.file, Line: r.opened}}, nil
		}
		return r.next()
	}
	data, place, err := r.value()
	if err != nil {
		return Record{Place: place}, err
	}
	if inList {
		r.element++
		place.Element = r.element
	} else {
		r.endValue()
	}
	n, err := Parse(data)
	if err != nil {
		return Record{}, faultIn(data, place, err)
	}
	return Record{Node: n, Place: place}, nil
}

func (r *reader) endValue() {
	r.text.midValue = false
	r.lastDone = r.text.lastLine
}

// value returns the next value, which is good until the one after is read.
func (r *reader) value() (jsontext.Value, Place, error) {
	data, err := r.tokens.ReadValue()
	r.text.size = 0
	place := Place{File: r.file, Line: max(r.text.lastLine, 1)}
	_, syntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err == nil:
		place.Line -= bytes.Count(data, []byte("\n"))
		return data, place, nil
	case syntax && r.isCutLine(err):
		return nil, place, fmt.Errorf("%s: %w", place, ErrCutLine)
	default:
		return nil, place, fmt.Errorf("%s: %w", place, worded(err))
	}
}

// isCutLine reports whether the value that failed has the last line to itself, and runs into the end of the file.
func (r *reader) isCutLine(err error) bool {
	if r.lastDone == 0 || r.opened != r.text.lastLine {
		return false
	}
	return errors.Is(err, io.ErrUnexpectedEOF)
}

// faultIn places an error of a value that starts at place.
func faultIn(data []byte, place Place, err error) error {
	at, _ := checkUTF8(data)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		at = int(syntax.ByteOffset)
	}
	place.Line += bytes.Count(data[:min(at, len(data))], []byte("\n"))
	return fmt.Errorf("%s: %w", place, worded(err))
}

// worded drops the offsets of a syntax error, since its line is given.
func worded(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return fserr.Cause(cmp.Or(errors.Unwrap(err), err)) // the decoder wraps a failure to read
	case errors.Is(err, jsontext.ErrDuplicateName):
		return fmt.Errorf("the key %.40q is given twice, so programs would disagree on its value", syntax.JSONPointer.LastToken())
	default:
		return fmt.Errorf("not valid JSON: %w", syntax.Err)
	}
}
