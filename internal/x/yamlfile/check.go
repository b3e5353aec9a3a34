package yamlfile

import (
	"encoding/base64"
	"strings"

	"gopkg.in/yaml.v3"
)

// What the aliases of one file may expand to, where a value weighs its text and valueBytes more.
const (
	maxAliasBytes = 1 << 30
	valueBytes    = 512
)

// A checker goes over each document once, before anything reads it. It gives nodes their lines in the
// file, bounds what aliases expand to, and refuses tags that would swallow text.
type checker struct {
	file     *File
	start    *piece
	sizes    map[string]int // of each anchor, with its aliases expanded; zero while inside it
	expanded int
	unsafe   bool
}

// walk returns the size of n with its aliases expanded.
func (c *checker) walk(n *yaml.Node) int {
	n.Line = c.start.fileLine(n.Line)
	if n.Kind == yaml.AliasNode {
		return c.alias(n)
	}
	if n.Style&yaml.TaggedStyle != 0 {
		c.tag(n)
	}
	if n.Anchor != "" {
		if c.sizes == nil {
			c.sizes = map[string]int{}
		}
		c.sizes[n.Anchor] = 0
	}
	size := valueBytes + len(n.Value)
	for _, child := range n.Content {
		size += c.walk(child)
	}
	if n.Anchor != "" {
		c.sizes[n.Anchor] = size
	}
	return size
}

func (c *checker) alias(n *yaml.Node) int {
	size := c.sizes[n.Value]
	switch {
	case c.unsafe:
	case size == 0:
		c.file.Errorf(n.Line, "alias %.40q is inside its own anchor, so it would never end", "*"+n.Value)
	case size > maxAliasBytes-c.expanded:
		c.file.Errorf(n.Line, "aliases expand to more than the limit of %d GiB (split the file, or nest fewer aliases)", maxAliasBytes>>30)
	default:
		c.expanded += size
		return size
	}
	c.unsafe = true
	return 0
}

// tag refuses the tags that we would have to ignore: YAML takes the first word of "!important notice" for one.
func (c *checker) tag(n *yaml.Node) {
	switch n.Tag {
	case "!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp", "!!seq", "!!map", "!!merge":
	case "!!binary":
		text, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(n.Value, " ", ""))
		if err != nil {
			c.file.Errorf(n.Line, "the text after !!binary is not base64")
		}
		n.Tag, n.Value = "!!str", string(text)
	default:
		c.file.Errorf(n.Line, `unknown YAML tag %.40q (put text that starts with "!" in quotes)`, n.Tag)
	}
}
