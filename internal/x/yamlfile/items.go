package yamlfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"
)

const pieceBytes = 64 << 10

var heads = sync.Pool{New: func() any { return new([pieceBytes]byte) }}

// Items yields, in order, the items of a file whose documents are each an item, a list of items, or a
// mapping with such a list under key. A large file is not held in memory.
// If ctx ends, that is recorded as a problem.
func (f *File) Items(ctx context.Context, r io.Reader, key string) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		head := heads.Get().(*[pieceBytes]byte)
		defer heads.Put(head)
		switch n, err := io.ReadFull(r, head[:]); {
		case err == nil:
			text := transform.NewReader(io.MultiReader(bytes.NewReader(head[:]), r), toUTF8())
			f.items(f.inPieces(ctx, &cutter{in: bufio.NewReader(text), key: key, size: pieceBytes}), key, yield)
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			f.items(f.whole(ctx, head[:n]), key, yield)
		default:
			f.Errorf(0, "%v", err)
		}
	}
}

func (f *File) items(documents iter.Seq[*yaml.Node], key string, yield func(Node) bool) {
	for doc := range documents {
		root := Node{file: f, name: "the file", yaml: doc, line: doc.Line}
		items := []Node{root}
		if root.IsList() {
			items = root.List()
		} else if root.Has(key) {
			root.yaml = withoutDefinitions(doc, key)
			items = root.Mapping(key).Get(key).List()
		}
		for _, item := range items {
			if f.full() || !yield(item) {
				return
			}
		}
	}
}

// withoutDefinitions leaves out the keys beside the list that only define anchors for it, such as "defaults: &defaults".
func withoutDefinitions(mapping *yaml.Node, key string) *yaml.Node {
	rest := *mapping
	rest.Content = nil
	for pair := range slices.Chunk(mapping.Content, 2) {
		if strings.EqualFold(pair[0].Value, key) || !onlyAnchors(pair[1]) {
			rest.Content = append(rest.Content, pair...)
		}
	}
	return &rest
}

func onlyAnchors(n *yaml.Node) bool {
	if n.Anchor != "" {
		return true
	}
	for i, child := range n.Content {
		if isKey := n.Kind == yaml.MappingNode && i%2 == 0; !isKey && !onlyAnchors(child) {
			return false
		}
	}
	return len(n.Content) > 0
}

// inPieces yields what one parser would, except that a list may come as several. A piece counts only once it and
// all before it are known to stand alone. From the first that may not, one parser reads the rest of the file.
func (f *File) inPieces(ctx context.Context, c *cutter) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) {
		pieces := &readAhead{cutter: c}
		for {
			pieces.fill(ctx)
			p := pieces.next()
			documents, alone := p.parsed()
			if !alone {
				f.parse(&source{ctx: ctx, first: p, rest: pieces})(yield)
				return
			}
			for _, doc := range documents {
				if !yield(doc) {
					return
				}
			}
		}
	}
}

// parseAlone reports false if p has a fault, or may bear on the pieces after it.
func (p *piece) parseAlone(ctx context.Context) ([]*yaml.Node, bool) {
	if p.last || !p.countable() { // the last has nothing to wait for, and so is never parsed twice
		return nil, false
	}
	var scratch File
	src := &source{ctx: ctx, first: p}
	documents := slices.Collect(scratch.parse(src))
	return documents, len(scratch.Problems) == 0 && !src.anchored
}
