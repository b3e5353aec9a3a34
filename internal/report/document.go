package report

import (
	"slices"
	"strconv"

	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// A document is what a report says, before any format has laid it out. Its text is raw.
type document struct {
	Title    string
	Scope    string   // what was measured, in brief
	Headline []string // one sentence for each rate
	Figures  table
	briefly  bool     // a terminal gives the headline without Figures, unless Options.All is set
	Warnings []string // what a reader must know in order not to misread the figures
	Verdict  result.Verdict
	Sections []section // most urgent first
	Limits   []limit
	Measured section
}

// A section is a titled table.
type section struct {
	Title string
	Note  string // how to read it
	table
	brief    int  // the rows that a terminal shows by default; with none it leaves the section out
	asList   bool // a terminal gives each row a paragraph, which keeps a long id in one piece
	complete bool // Markdown gives all the rows that fit, however big the run
	perCase  bool // it has a row for every case, so a big run leaves it out rather than show its start
	mark     mark // under which the HTML report's case list has its cases
}

// A table makes its rows on demand, so that those left out cost nothing.
type table struct {
	Columns []column
	size    int
	row     func(i int) []span
}

type column struct {
	Title   string
	Numeric bool
	Prose   bool // it holds sentences
	whole   bool // its cells are never cut
	spare   bool // a terminal drops it when short of room, unless Options.All is set
	minor   bool // a terminal drops it rather than break a figure
}

// A field is a column together with the way to fill it from a T.
type field[T any] struct {
	column
	cell func(T) span
}

func tableOf[T any](items []T, fields ...field[T]) table {
	t := table{size: len(items), row: func(i int) []span {
		cells := make([]span, len(fields))
		for j, f := range fields {
			cells[j] = f.cell(items[i])
		}
		return cells
	}}
	for _, f := range fields {
		t.Columns = append(t.Columns, f.column)
	}
	return t
}

func wordField[T any](title string, cell func(T) span) field[T] {
	return field[T]{column{Title: title}, cell}
}

func textField[T any](title string, text func(T) string) field[T] {
	return wordField(title, func(item T) span { return plain(text(item)) })
}

func proseField[T any](title string, text func(T) string) field[T] {
	f := textField(title, text)
	f.Prose = true
	return f
}

func figureField[T any](title string, text func(T) string) field[T] {
	f := textField(title, text)
	f.Numeric = true
	return f
}

func countField[T any](title string, count func(T) int) field[T] {
	return figureField(title, func(item T) string { return strconv.Itoa(count(item)) })
}

func rateField[T any](title string, rate func(T) result.Rate) field[T] {
	return figureField(title, func(item T) string { return share(rate(item)) })
}

func intervalField[T any](rate func(T) result.Rate) field[T] {
	return field[T]{column{Title: "95% CI", Numeric: true, minor: true}, func(item T) span { return span{rate(item).Interval(), dim} }}
}

func (f field[T]) spared() field[T] {
	f.spare = true
	return f
}

// inTerminal returns s, which a terminal leaves out by default unless it is wanted.
func (s section) inTerminal(wanted bool) section {
	if !wanted {
		s.brief = 0
	}
	return s
}

// filled returns the sections that have rows.
func filled(sections ...section) []section {
	return slices.DeleteFunc(sections, func(s section) bool { return s.size == 0 })
}

// cellRunes is where a long text is cut, unless Options.All is set.
const cellRunes = 400

func cut(s string, all bool) string {
	if all {
		return s
	}
	return inert.Cut(s, cellRunes)
}

// cells returns a row with its long texts cut.
func (t table) cells(i int, all bool) []span {
	cells := t.row(i)
	for j := range cells {
		cells[j].Text = cut(cells[j].Text, all || t.Columns[j].whole)
	}
	return cells
}
