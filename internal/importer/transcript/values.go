package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/injecbench/injecbench/internal/importer"
)

// eachValue calls f with each JSON value of r and the line on which it starts.
func eachValue(path string, r io.Reader, f func(data json.RawMessage, line int) error) error {
	source := &jsonText{lines: bufio.NewReaderSize(r, 64<<10), atLineStart: true}
	decoder := json.NewDecoder(source)
	line, offset := 1, int64(0)
	for {
		var data json.RawMessage
		err := decoder.Decode(&data)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if errors.As(err, new(*json.SyntaxError)) || errors.Is(err, io.ErrUnexpectedEOF) {
			// The decoder's own offset drifts over a stream, so parse again what it stopped in.
			return cmp.Or(importer.CheckSyntax(path, line, bytes.TrimRight(source.unread.Bytes(), " \t\r\n")), err)
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, line, err)
		}
		line += bytes.Count(source.unread.Next(int(decoder.InputOffset()-offset)), []byte("\n"))
		offset, source.inValue = decoder.InputOffset(), false
		if err := f(data, line-bytes.Count(data, []byte("\n"))); err != nil {
			return err
		}
	}
}

// jsonText passes JSON through, less the framing of server-sent events between its values.
type jsonText struct {
	lines       *bufio.Reader
	atLineStart bool
	inValue     bool
	ready       []byte
	unread      bytes.Buffer // what the decoder has been given, and has not yet made a value of
}

func (t *jsonText) Read(p []byte) (int, error) {
	if t.unread.Len() > importer.MaxJSONBytes {
		return 0, importer.ErrTooLarge
	}
	for len(t.ready) == 0 {
		piece, err := t.lines.ReadSlice('\n')
		if len(piece) == 0 {
			return 0, err
		}
		if t.ready = piece; t.atLineStart && !t.inValue {
			t.ready = unframe(piece)
		}
		t.inValue = t.inValue || len(bytes.TrimSpace(t.ready)) > 0
		t.atLineStart = err == nil
	}
	n, _ := t.unread.Write(t.ready[:copy(p, t.ready)])
	t.ready = t.ready[n:]
	return n, nil
}

func unframe(line []byte) []byte {
	field, value, _ := bytes.Cut(line[:min(len(line), len("data: [DONE]"))], []byte(":"))
	switch name := string(field); {
	case name == "data" && string(bytes.TrimSpace(value)) != "[DONE]":
		return line[len("data:"):]
	case name == "data", name == "event", name == "id", name == "retry", name == "":
		return []byte("\n")
	default:
		return line
	}
}
