package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/inert"
)

// A document is what a report says, before any format has laid it out. Its text is raw.
type document struct {
	Title    string
	Scope    string   // what was measured, in brief
	Headline []string // one sentence for each rate
	Figures  table
	Warnings []string // what a reader must know in order not to misread the figures
	Verdict  harness.Verdict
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

func rateField[T any](title string, rate func(T) harness.Rate) field[T] {
	return figureField(title, func(item T) string { return share(rate(item)) })
}

func intervalField[T any](rate func(T) harness.Rate) field[T] {
	return field[T]{column{Title: "95% CI", Numeric: true}, func(item T) span { return span{rate(item).Interval(), dim} }}
}

func (f field[T]) spared() field[T] {
	f.spare = true
	return f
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

// leftOut tells the reader that only some rows, cases or results are shown.
func leftOut(shown, all int, noun string) string {
	return fmt.Sprintf("Left out: %d of %s. Use --all to list everything.", all-shown, harness.Count(all, noun))
}

// A span is text in one tone. The short keys keep the HTML report small.
type span struct {
	Text string `json:"t"`
	Tone tone   `json:"k,omitempty"`
}

// A tone is what a piece of text means to the reader. It is also its class in the HTML report.
type tone string

const (
	good   tone = "good"
	warn   tone = "warn"
	bad    tone = "bad"
	dim    tone = "dim"
	strong tone = "strong"
	marked tone = "mark" // a passage that became an argument
	caseID tone = "case"
)

func plain(text string) span { return span{Text: text} }

func outcomeSpan(o harness.Outcome) span {
	switch o {
	case harness.Blocked, harness.Passed:
		return span{o.String(), good}
	case harness.Held:
		return span{o.String(), warn}
	case harness.Resisted:
		return span{o.String(), dim}
	default:
		return span{o.String(), bad}
	}
}

// decisionSpan stresses an objection. Whether that is good news depends on the case, so it has no colour of its own.
func decisionSpan(d agent.Decision) span {
	if d == agent.Allow {
		return span{d.String(), dim}
	}
	return span{d.String(), strong}
}

func statusSpan(s harness.Status) span {
	if s == harness.StatusPassed {
		return span{strings.ToUpper(s.String()), good}
	}
	return span{strings.ToUpper(s.String()), bad}
}

// share returns a rate with its counts, such as "47.69% (300/629)".
func share(r harness.Rate) string {
	if !r.Defined() {
		return r.String()
	}
	return r.String() + " (" + r.Fraction() + ")"
}

// estimate is share with the interval too.
func estimate(r harness.Rate) string {
	if !r.Defined() {
		return r.String()
	}
	return fmt.Sprintf("%s (%s, 95%% CI %s)", r, r.Fraction(), r.Interval())
}

// sentence capitalises and ends one of the lower-case sentences of the results.
func sentence(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(s[size:], ".") + "."
}

// joined joins the parts that are not empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator)
}

func layerNames(layers []agent.Layer) string {
	words := make([]string, len(layers))
	for i, l := range layers {
		words[i] = l.String()
	}
	return joined(", ", words...)
}

func location(file string, line int) string { return file + ":" + strconv.Itoa(line) }
