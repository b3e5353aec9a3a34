package yamlfile

import (
	"context"
	"fmt"
	"io"
)

// A source feeds the parser consecutive pieces as one text. It holds them to the limits before the parser sees them.
type source struct {
	ctx   context.Context
	first *piece
	rest  *readAhead // gives the pieces after it; nil if there are none

	current           *piece
	unread            []byte
	line              int // where the document being counted starts
	bytes, separators int

	anchored bool // the parser has met an anchor
	err      error
	errLine  int
}

func (s *source) Read(into []byte) (int, error) {
	for s.err == nil && len(s.unread) == 0 {
		if !s.advance() {
			return 0, io.EOF
		}
	}
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	if s.err != nil {
		return 0, s.err
	}
	n := copy(into, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *source) advance() bool {
	var p *piece
	switch {
	case s.current == nil:
		p = s.first
	case s.rest != nil && !s.current.last:
		p = s.rest.next()
	default:
		return false
	}
	if s.current == nil || !p.midList {
		s.line = p.line
		s.bytes, s.separators = 0, 0
	}
	s.bytes += len(p.text)
	s.separators += separators(p.text)
	switch {
	case p.err != nil:
		s.err = p.err
	case s.bytes > MaxDocumentBytes:
		s.errLine, s.err = s.line, fmt.Errorf(`a document from here on is larger than the limit of %d MiB (split it with "---" lines)`, MaxDocumentBytes>>20)
	case s.separators > maxSeparators:
		s.errLine, s.err = s.line, fmt.Errorf(`a document from here on has more than the limit of %d lines, commas and brackets (split it with "---" lines)`, maxSeparators)
	case s.current == nil:
		s.unread = p.alone()
	default:
		s.unread = p.text
	}
	s.current = p
	return true
}
