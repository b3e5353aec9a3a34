package report

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/names"
)

// A Format is a way to render results.
type Format uint8

// The formats.
const (
	Table Format = iota
	Markdown
	JSON
	HTML
	JUnit
	SARIF
)

// Formats spells the formats.
var Formats = names.Enum[Format]{What: "format", Words: []string{"table", "md", "json", "html", "junit", "sarif"}}

func (f Format) String() string { return Formats.String(f) }

// Options adjust a rendering. The zero value suits a file or a pipe.
type Options struct {
	All   bool // leave nothing out, whatever the size
	Color bool // of the table format
	Width int  // of the table format, in columns; zero means 100
}

// OptionsFor returns the colour and width that suit w.
func OptionsFor(w io.Writer) Options {
	file, ok := w.(*os.File)
	if !ok {
		return Options{}
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return Options{}
	}
	return Options{Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", Width: width}
}

// Write renders a run.
func Write(w io.Writer, f Format, r *result.Results, o Options) error {
	return buffered(w, func(out *bufio.Writer) error {
		switch f {
		case Table:
			return newTerminal(out, o).document(runDocument(r))
		case Markdown:
			writeMarkdown(out, r, o)
			return nil
		case JSON:
			return r.Write(&inertJSON{out: out})
		case HTML:
			return writeHTML(out, r, o)
		case JUnit:
			return writeJUnit(out, r)
		case SARIF:
			return writeSARIF(out, r, o)
		default:
			return fmt.Errorf("results have no %s format", f)
		}
	})
}

// WriteComparison renders the changes between two runs as Table, Markdown or JSON.
func WriteComparison(w io.Writer, f Format, c *result.Comparison, o Options) error {
	return buffered(w, func(out *bufio.Writer) error {
		switch f {
		case Table:
			return newTerminal(out, o).document(comparisonDocument(c))
		case Markdown:
			newMarkdown(out, o, commentBytes).document(comparisonDocument(c))
			return nil
		case JSON:
			return writeJSON(out, struct {
				Version int `json:"version"`
				*result.Comparison
			}{result.Version, c})
		default:
			return noSuchView("a comparison", f)
		}
	})
}

// WriteExplanation renders one case in depth as Table, Markdown or JSON.
func WriteExplanation(w io.Writer, f Format, e *result.Explanation, o Options) error {
	return buffered(w, func(out *bufio.Writer) error {
		switch f {
		case Table:
			newTerminal(out, o).blocks(explanationBlocks(e))
			return nil
		case Markdown:
			newMarkdown(out, o, jobSummaryBytes).blocks(explanationBlocks(e))
			return nil
		case JSON:
			return writeJSON(out, struct {
				Version int `json:"version"`
				*result.Explanation
			}{result.Version, e})
		default:
			return noSuchView("an explanation", f)
		}
	})
}

func noSuchView(view string, f Format) error {
	return fmt.Errorf("%s has no %s format (use %s, %s or %s)", view, f, Table, Markdown, JSON)
}

// buffered spares the formats from checking each write: the first failure comes back from Flush.
func buffered(w io.Writer, write func(*bufio.Writer) error) error {
	out := bufio.NewWriterSize(w, 64<<10)
	if err := write(out); err != nil {
		return err
	}
	return out.Flush()
}
