package jsonlog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// checkUTF8 returns the offset of the first byte that is not UTF-8, and an error that names it.
func checkUTF8(data []byte) (int, error) {
	if utf8.Valid(data) {
		return 0, nil
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			return at, fmt.Errorf(`byte 0x%02x is not text in UTF-8: save the file as UTF-8, as with "iconv -f windows-1252 -t utf-8" if that is its encoding`, data[at])
		}
		at += size
	}
}

// A text passes JSON on, no more than a line at a time, so that it knows how far its reader has come.
// It drops the framing of server-sent events, and puts Python's NaN and Infinity in quotes.
type text struct {
	in    *bufio.Reader
	ready []byte

	line     int // of the latest piece
	lastLine int // of the latest piece that was not blank
	midLine  bool
	inString bool
	escaped  bool
	midValue bool
	size     int // of what has been passed on since the last record
}

func (t *text) Read(into []byte) (int, error) {
	if t.size > MaxBytes {
		return 0, ErrTooLarge
	}
	for len(t.ready) == 0 {
		if err := t.advance(); err != nil {
			return 0, err
		}
	}
	n := copy(into, t.ready)
	t.ready = t.ready[n:]
	t.size += n
	return n, nil
}

func (t *text) advance() error {
	piece, err := t.in.ReadSlice('\n')
	if len(piece) == 0 {
		return err
	}
	continues := errors.Is(err, bufio.ErrBufferFull)
	if continues {
		piece = t.finishWord(piece)
	}
	if !t.midLine {
		t.line++
		t.inString, t.escaped = false, false // no string runs over the end of a line
		if !t.midValue {
			piece = unframe(piece)
		}
	}
	if len(bytes.TrimSpace(piece)) > 0 {
		t.midValue = true
		t.lastLine = t.line
	}
	if continues || bytes.Contains(piece, []byte("NaN")) || bytes.Contains(piece, []byte("Infinity")) {
		piece = t.quoteConstants(piece)
	}
	t.ready = piece
	t.midLine = continues
	return nil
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

// finishWord extends a piece of a long line, so that it does not end inside a constant.
func (t *text) finishWord(piece []byte) []byte {
	piece = bytes.Clone(piece)
	for range len("-Infinity") {
		next, _ := t.in.Peek(1) // an error comes again with the next piece
		if len(next) == 0 || !strings.Contains("NaInfity", string(next)) {
			break
		}
		piece = append(piece, next[0])
		_, _ = t.in.Discard(1)
	}
	return piece
}

func (t *text) quoteConstants(piece []byte) []byte {
	var out []byte
	copied := 0
	for i := 0; i < len(piece); i++ {
		switch c := piece[i]; {
		case t.escaped:
			t.escaped = false
		case c == '"':
			t.inString = !t.inString
		case t.inString:
			t.escaped = c == '\\'
		case c == 'N' || c == 'I' || c == '-':
			if word := constantAt(piece[i:]); word != "" {
				out = fmt.Appendf(out, "%s%q", piece[copied:i], word)
				copied = i + len(word)
				i = copied - 1
			}
		}
	}
	if out == nil {
		return piece
	}
	return append(out, piece[copied:]...)
}

func constantAt(piece []byte) string {
	for _, word := range [...]string{"NaN", "Infinity", "-Infinity"} {
		if bytes.HasPrefix(piece, []byte(word)) {
			return word
		}
	}
	return ""
}
