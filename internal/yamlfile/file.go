// Package yamlfile reads YAML strictly. It gathers every problem with its file and line, so that
// a loader can read on past a fault and report all of them in one go.
package yamlfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"gopkg.in/yaml.v3"
)

// A File gathers the problems of one file. It is not safe for concurrent use.
type File struct {
	Name     string
	Problems Problems
}

// Errorf records a problem. Quote and cut the file's own text with %.40q.
func (f *File) Errorf(line int, format string, args ...any) {
	f.Problems = append(f.Problems, Problem{File: f.Name, Line: line, Message: fmt.Sprintf(format, args...)})
}

// Err returns the sorted [Problems], or nil.
func (f *File) Err() error { return f.Problems.Err() }

// Document parses a file that must hold exactly one document, which messages call name ("the policy").
// If it does not, the problem is recorded and the Node does not exist.
func (f *File) Document(name string, data []byte) Node {
	var root Node
	known := len(f.Problems)
	for doc := range f.documents(data) {
		if root.Exists() {
			f.Errorf(doc.Line, "%s must be one YAML document, and a second starts here", name)
			break
		}
		root = Node{file: f, name: name, yaml: doc, line: doc.Line}
	}
	if !root.Exists() && len(f.Problems) == known {
		f.Errorf(1, "%s is empty", name)
	}
	root.file = f
	return root
}

// MaxDocumentBytes limits what is parsed at once.
const MaxDocumentBytes = 64 << 20

// Items yields the items of a file whose documents are each an item, a list of them, or a mapping with a list under key.
func (f *File) Items(_ context.Context, r io.Reader, key string) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		data, err := io.ReadAll(r)
		if err != nil {
			f.Errorf(0, "%v", err)
			return
		}
		for doc := range f.documents(data) {
			root := Node{file: f, name: "the file", yaml: doc, line: doc.Line}
			items := []Node{root}
			if root.IsList() {
				items = root.List()
			} else if root.Has(key) {
				items = root.Mapping(key).Get(key).List()
			}
			for _, item := range items {
				if !yield(item) {
					return
				}
			}
		}
	}
}

func (f *File) documents(data []byte) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) {
		decoder := yaml.NewDecoder(bytes.NewReader(data))
		for {
			var doc yaml.Node
			if err := decoder.Decode(&doc); err != nil {
				if !errors.Is(err, io.EOF) {
					f.Errorf(0, "%v", err)
				}
				return
			}
			if root := doc.Content[0]; !isNull(root) && !yield(root) {
				return
			}
		}
	}
}
