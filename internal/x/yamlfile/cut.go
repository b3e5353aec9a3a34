package yamlfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"gopkg.in/yaml.v3"
)

// A piece is a run of whole lines that should parse without the rest of its file.
type piece struct {
	text    []byte
	line    int    // of its first line in the file
	midList bool   // it starts at an item of a list that began earlier
	key     string // the key of that list, if it has one
	keyLine int
	last    bool
	err     error // from reading it

	parsed func() (documents []*yaml.Node, alone bool) // of one that was read ahead
}

// alone returns the text with which a parser can start at p.
func (p *piece) alone() []byte {
	switch {
	case p.key != "":
		return append([]byte(p.key+":\n"), p.text...)
	case p.line == 1 && p.last:
		return fromJSON(p.text)
	default:
		return p.text
	}
}

// fileLine returns the line in the file of a line that a parser counted from the start of p.alone().
func (p *piece) fileLine(line int) int {
	switch {
	case p.key == "":
		return p.line + line - 1
	case line == 1:
		return p.keyLine
	default:
		return p.line + line - 2
	}
}

// countable reports whether the parser would see the lines that the cutter saw, which all end in a line feed.
func (p *piece) countable() bool {
	for _, lineBreak := range [...]string{"\u0085", "\u2028", "\u2029"} {
		if bytes.Contains(p.text, []byte(lineBreak)) {
			return false
		}
	}
	return bytes.Count(p.text, []byte("\r")) == bytes.Count(p.text, []byte("\r\n"))
}

// A cutter cuts a file before "---" lines, and before the items of a list that fills its document.
//
// It does not parse, so a cut may fall inside quotes or brackets. The piece before such a cut then
// fails to parse alone, and Items goes back to reading in sequence.
type cutter struct {
	in   *bufio.Reader
	key  string
	size int // of a piece, at least

	coming  *piece // holds the line that ended the piece before
	lines   int
	state   cutState
	keyLine int // zero if the document's list has no key
	indent  int // of its dashes
}

type cutState uint8

const (
	atDocumentStart cutState = iota
	afterKey
	inList
	elsewhere
)

func (c *cutter) next() *piece {
	p := c.coming
	if p == nil {
		p = &piece{line: 1}
	}
	for {
		start := len(p.text)
		err := c.appendLine(p)
		if err != nil || len(p.text) > MaxDocumentBytes {
			p.last = true
			if !errors.Is(err, io.EOF) {
				p.err = err
			}
			return p
		}
		c.lines++
		line := p.text[start:]
		mayCut := c.follow(line)
		if mayCut && start >= c.size {
			c.coming = &piece{text: append(make([]byte, 0, c.size+c.size/8), line...), line: c.lines, midList: c.state == inList}
			if c.coming.midList && c.keyLine != 0 {
				c.coming.key, c.coming.keyLine = c.key, c.keyLine
			}
			p.text = p.text[:start]
			return p
		}
	}
}

func (c *cutter) appendLine(p *piece) error {
	for len(p.text) <= MaxDocumentBytes {
		part, err := c.in.ReadSlice('\n')
		if need := len(p.text) + len(part); need > cap(p.text) {
			// With append's smaller steps, a file that is too large would take five times the limit to refuse.
			p.text = append(make([]byte, 0, min(2*need, MaxDocumentBytes+c.in.Size())), p.text...)
		}
		p.text = append(p.text, part...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
	return nil
}

// follow must be given every line, in order. It reports whether a cut may fall before the line.
func (c *cutter) follow(line []byte) bool {
	if after, ok := cutMark(line, "---"); ok {
		c.state = elsewhere
		c.keyLine = 0
		if isBlank(after) {
			c.state = atDocumentStart
		}
		return true
	}
	if c.state == elsewhere || isBlank(line) {
		return false
	}
	indent := len(line) - len(bytes.TrimLeft(line, " "))
	_, item := cutMark(line[indent:], "-")
	switch {
	case c.state == inList && indent > c.indent:
	case c.state == inList && indent == c.indent && item:
		return true
	case c.state != inList && item:
		c.state = inList
		c.indent = indent
	case c.state == atDocumentStart && c.isKey(line):
		c.state = afterKey
		c.keyLine = c.lines
	default:
		c.state = elsewhere
	}
	return false
}

func (c *cutter) isKey(line []byte) bool {
	word, _, _ := bytes.Cut(line, []byte(":"))
	after, ok := cutMark(line[len(word):], ":")
	return ok && isBlank(after) && strings.EqualFold(string(word), c.key)
}

// cutMark returns what follows mark, if text starts with it and then white space.
func cutMark(text []byte, mark string) (after []byte, ok bool) {
	after, ok = bytes.CutPrefix(text, []byte(mark))
	return after, ok && len(after) > 0 && strings.IndexByte(" \t\r\n", after[0]) >= 0
}

func isBlank(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\r\n")
	return len(text) == 0 || text[0] == '#'
}
