// Package yamlfile reads YAML strictly. It gathers every problem with its file and line, so that
// a loader can read on past a fault and report all of them in one go.
package yamlfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"
)

// A File gathers the problems of one file. It is not safe for concurrent use.
type File struct {
	Name     string // empty for text that is only tried as YAML, whose syntax error may then be lines off
	Problems Problems
}

// maxProblems bounds the time and memory spent on a file that is nothing like what we expect.
const maxProblems = 1000

func (f *File) full() bool { return len(f.Problems) > maxProblems }

// Errorf records a problem. Quote and cut the file's own text with %.40q.
func (f *File) Errorf(line int, format string, args ...any) {
	if len(f.Problems) == maxProblems {
		line, format, args = 0, "only the first %d problems of this file are counted", []any{maxProblems}
	}
	if !f.full() {
		f.Problems = append(f.Problems, Problem{File: f.Name, Line: line, Message: fmt.Sprintf(format, args...)})
	}
}

// Err returns the sorted [Problems], or nil.
func (f *File) Err() error { return f.Problems.Err() }

// Document parses a file that must hold exactly one document, which messages call name ("the policy").
// If it has none that can be read, the problem is recorded and the Node does not exist.
func (f *File) Document(name string, data []byte) Node {
	root := Node{file: f}
	known := len(f.Problems)
	for doc := range f.whole(context.Background(), data) {
		if root.Exists() {
			f.Errorf(doc.Line, "%s must be one YAML document, and a second starts here", name)
			break
		}
		root = root.child(name, doc, doc.Line)
	}
	if !root.Exists() && len(f.Problems) == known {
		f.Errorf(1, "%s is empty", name)
	}
	return root
}

func toUTF8() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// whole yields the documents of a file that is in memory.
func (f *File) whole(ctx context.Context, data []byte) iter.Seq[*yaml.Node] {
	if len(data) <= MaxDocumentBytes { // a longer one may have been cut short, and must stay too long
		data, _, _ = transform.Bytes(toUTF8(), data) // neither transformer can fail
	}
	return f.parse(&source{ctx: ctx, first: &piece{text: data, line: 1, last: true}})
}

// parse yields the documents that are not empty. It stops at one that is not safe to walk.
func (f *File) parse(src *source) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) {
		first := src.first
		decoder, check := yaml.NewDecoder(src), checker{file: f, start: first}
		for {
			var doc yaml.Node
			err := decoder.Decode(&doc)
			switch {
			case src.err != nil:
				f.Errorf(src.errLine, "%v", src.err)
				return
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				f.syntaxError(err, first, src.current)
				return
			}
			root := doc.Content[0]
			check.walk(root)
			if check.unsafe {
				return
			}
			src.anchored = check.sizes != nil
			root = resolve(root)
			if !isNull(root) && !yield(root) {
				return
			}
		}
	}
}
