package yamlfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/x/inert"
)

// A Problem is one fault in a file.
type Problem struct {
	File    string
	Line    int // from 1; zero if the fault is in the file as a whole
	Message string
}

func (p Problem) String() string { return Place(p.File, p.Line) + ": " + inert.Line(p.Message) }

// Place spells a position as editors read it: file:line.
func Place(file string, line int) string {
	if line == 0 {
		return inert.Line(file)
	}
	return inert.Line(file) + ":" + strconv.Itoa(line)
}

// Problems is every fault that was found. As an error it lists them one a line, up to a screenful or two.
type Problems []Problem

const maxListed = 100

func (ps Problems) Error() string {
	if len(ps) == 1 {
		return ps[0].String()
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%d problems:", len(ps))
	for _, p := range ps[:min(len(ps), maxListed)] {
		text.WriteString("\n" + p.String())
	}
	if len(ps) > maxListed {
		fmt.Fprintf(&text, "\nand %d more", len(ps)-maxListed)
	}
	return text.String()
}

// Err returns the problems in the order of file and line, each once, or nil if there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	return slices.Compact(Problems(slices.SortedFunc(slices.Values(ps), func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})))
}
