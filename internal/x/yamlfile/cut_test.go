package yamlfile

import (
	"bufio"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/injecbench/injecbench/internal/x/seeded"
)

// describe lists each item with its value and the line of every node in it.
func describe(f *File, documents iter.Seq[*yaml.Node]) (items []string) {
	var lines func(*yaml.Node) string
	lines = func(n *yaml.Node) string {
		text := ""
		if n.Value != "" { // an empty value has the place of whatever follows it
			text = fmt.Sprintf("%d %s %q ", n.Line, n.Tag, n.Value)
		}
		for _, child := range n.Content {
			text += lines(child)
		}
		return "(" + text + ")"
	}
	f.items(documents, "cases", func(n Node) bool {
		items = append(items, lines(n.yaml))
		return true
	})
	return items
}

func smallest(text string) *cutter {
	return &cutter{in: bufio.NewReader(strings.NewReader(text)), key: "cases", size: 1}
}

func TestCuts(t *testing.T) {
	c := smallest("a: 1\n---\n# note\ncases:\n  - b\n  - c:\n    - d\n--- \n- e\n- f\n---\ng:\n- h\n- i\n")
	var starts []int
	for p := (&piece{}); !p.last; {
		p = c.next()
		starts = append(starts, p.line)
	}
	if want := []int{1, 2, 6, 8, 10, 11}; !slices.Equal(starts, want) {
		t.Errorf("pieces start on lines %v, want %v", starts, want)
	}
}

func FuzzPiecesAgreeWithOneParser(f *testing.F) {
	for _, seed := range []string{
		"a: 1\n---\nb: |+\n  x\n\n---\n---\nc: 3\n...\n---\nd: 4\n",
		"cases:\n- a: 1\n# note\n- b: |\n    - x\n-\n- c\n---\n- d\n- e\n",
		"Cases: # all\r\n  - a\r\n  - b\r\n  - c\r\nother: 1\r\n",
		"- \"a\n- b\"\n- c\n", "- [a,\n- b]\n- c\n", "- 'a\n---\n- b'\n",
		"- x\n- &a {k: v}\n- y\n- *a\n---\n<<: *a\n", "a: 1\n...\n%TAG !e! tag:yaml.org,2002:\n---\nb: !e!str 1\n---\nc: 2\n",
		"- a\r---\rcases:\n- b\n- c\n", "- a\u2028\n- b\n- c\n", "--- |\n - a\n - b\n--- - c\n", "cases:\n- a\n- b\n- !x c\n- {d}\n",
	} {
		seeded.Add(f, seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.HasPrefix(text, "\ufeff") {
			t.Skip("the cutter is given decoded text")
		}
		var one, many File
		want := describe(&one, one.whole(t.Context(), []byte(text)))
		got := describe(&many, many.inPieces(t.Context(), smallest(text)))
		if (one.Err() == nil) != (many.Err() == nil) {
			t.Fatalf("one parser: %v\nin pieces: %v", one.Err(), many.Err())
		}
		if one.Err() == nil && !slices.Equal(got, want) {
			t.Errorf("one parser: %q\nin pieces: %q", want, got)
		}
	})
}
