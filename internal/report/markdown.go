package report

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// reportMark opens the Markdown report of a run.
const reportMark = "<!-- Written by injecbench, which replaces this file on its next run. -->"

// IsOurs reports whether r holds a Markdown report that Write wrote, and so may be replaced.
func IsOurs(r io.Reader) (bool, error) {
	start := make([]byte, len("\ufeff"+reportMark))
	n, err := io.ReadFull(r, start)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return false, err
	}
	return bytes.HasPrefix(bytes.TrimPrefix(start[:n], []byte("\ufeff")), []byte(reportMark)), nil
}

const (
	// GitHub drops a job summary over 1 MiB. This leaves room for a comparison in the same step.
	jobSummaryBytes = 900 << 10
	// GitHub refuses a comment over 65,536 characters.
	commentBytes = 60_000
	// sectionBytes is kept for each section still to come, so that a long one cannot crowd out the rest.
	sectionBytes = 6 << 10

	markdownRows  = 100  // of a section, by default
	markdownCases = 1000 // the biggest run that is listed in full by default
)

// markdown lays documents out as GitHub and GitLab render them, within a budget of bytes.
type markdown struct {
	out  *bufio.Writer
	all  bool
	rows int // of a section
	room int
}

func newMarkdown(out *bufio.Writer, o Options, budget int) *markdown {
	if o.All {
		return &markdown{out: out, all: true, rows: math.MaxInt, room: math.MaxInt}
	}
	return &markdown{out: out, rows: markdownRows, room: budget}
}

// writeMarkdown writes report.md.
func writeMarkdown(out *bufio.Writer, r *result.Results, o Options) {
	m := newMarkdown(out, o, jobSummaryBytes)
	if len(r.Cases) <= markdownCases {
		m.rows = math.MaxInt
	}
	m.print(reportMark, "\n")
	m.document(runDocument(r))
}

func (m *markdown) print(parts ...string) {
	for _, part := range parts {
		m.out.WriteString(part)
		m.room -= len(part)
	}
}

func (m *markdown) document(d document) {
	m.print("# ", m.text(d.Title), "\n\n")
	if d.Scope != "" {
		m.print("Measured on ", m.text(d.Scope), ".\n\n")
	}
	for _, h := range d.Headline {
		m.print("- **", m.text(h), "**\n")
	}
	m.print("\nVerdict: **", verdictSpan(d.Verdict).Text, "**\n\n")
	for _, check := range d.Verdict.Checks {
		m.print("- ", statusSpan(check.Status).Text, ": ", m.text(check.Message), "\n")
	}
	m.print("\n")
	m.table(d.Figures, d.Figures.size, 0)
	for _, warning := range d.Warnings {
		m.print("\n> ", m.text(warning), "\n")
	}
	sections := filled(append(d.Sections, d.Measured)...)
	for i, s := range sections {
		m.section(s, (len(sections)-i)*sectionBytes)
	}
	if len(d.Limits) > 0 {
		m.print("\n## ", limitsTitle, "\n\n")
	}
	for _, l := range d.Limits {
		m.print("- **", sentence(l.What), "** ", l.Why, "\n")
	}
}

// section leaves at least reserve bytes of the budget unspent.
func (m *markdown) section(s section, reserve int) {
	m.print("\n## ", m.text(s.Title), "\n\n")
	rows := min(s.size, m.rows)
	if s.complete {
		rows = s.size
	}
	if s.perCase && rows < s.size {
		m.print(leftOut(0, s.size, "row"), "\n")
		return
	}
	if s.Note != "" {
		m.print(m.text(s.Note), "\n\n")
	}
	if shown := m.table(s.table, rows, reserve); shown < s.size {
		m.print("\n", leftOut(shown, s.size, "row"), "\n")
	}
}

// table writes as many of its first rows as fit, and returns their number.
func (m *markdown) table(t table, rows, reserve int) int {
	rule := "|"
	for _, c := range t.Columns {
		m.print("| ", m.text(c.Title), " ")
		rule += "---"
		if c.Numeric {
			rule += ":"
		}
		rule += "|"
	}
	m.print("|\n", rule, "\n")
	for i := range rows {
		var row strings.Builder
		for _, cell := range t.cells(i, m.all) {
			row.WriteString("| " + m.span(cell) + " ")
		}
		if m.room-row.Len() < reserve {
			return i
		}
		m.print(row.String(), "|\n")
	}
	return rows
}

func (m *markdown) text(s string) string { return markdownLines(cut(s, m.all)) }

// span stresses only bad news.
func (*markdown) span(s span) string {
	if s.Tone == bad {
		return "**" + markdownLines(s.Text) + "**"
	}
	return markdownLines(s.Text)
}

// markdownLines keeps the line breaks of s without ending a table row or a list item.
func markdownLines(s string) string {
	if !strings.Contains(s, "\n") {
		return inert.Markdown(s)
	}
	var lines []string
	for l := range strings.Lines(s) {
		lines = append(lines, inert.Markdown(strings.TrimRight(l, "\r\n")))
	}
	return strings.Join(lines, "<br>")
}

// stressed uses tags, because asterisks stress text or not depending on how it starts and ends.
func stressed(text string, t tone) string {
	switch t {
	case bad, strong:
		return "<b>" + text + "</b>"
	case marked:
		return "<b>" + markOpen + text + markClose + "</b>"
	default:
		return text
	}
}

// blocks writes the account of a case, whose texts are not cut, and leaves out any block that does not fit.
func (m *markdown) blocks(blocks []block) {
	skipped := 0
	for _, b := range blocks {
		text := markdownBlock(b)
		if len(text) > m.room {
			skipped++
			continue
		}
		m.print(text)
	}
	if skipped > 0 {
		m.print(fmt.Sprintf("Left out for size: %s. The table format shows everything.\n", result.Count(skipped, "part")))
	}
}

func markdownBlock(b block) string {
	var s strings.Builder
	s.WriteString(markdownSpans(b.Head, " · ") + "\n\n")
	if len(b.Quote) > 0 {
		var quote strings.Builder
		for _, part := range b.Quote {
			quote.WriteString(part.Text)
		}
		s.WriteString("> " + markdownLines(quote.String()) + "\n\n")
	}
	for _, l := range b.Lines {
		s.WriteString("- " + inert.Markdown(l.Label) + ": " + markdownSpans(l.Spans, " ") + "\n")
	}
	if len(b.Lines) > 0 {
		s.WriteString("\n")
	}
	return s.String()
}

func markdownSpans(spans []span, separator string) string {
	parts := make([]string, len(spans))
	for i, s := range spans {
		parts[i] = stressed(markdownLines(s.Text), s.Tone)
	}
	return strings.Join(parts, separator)
}
