package report

import (
	"bufio"
	"cmp"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

const (
	defaultWidth = 100
	narrowest    = 60
	widest       = 140 // longer lines are hard to follow

	// A marked passage stands between these, so that it shows without colour too.
	markOpen, markClose = "»", "«"
)

// terminal lays documents out for a terminal or a CI log. What matters most comes last, where the eye lands.
type terminal struct {
	out    *bufio.Writer
	all    bool
	width  int
	colors map[tone]*color.Color // empty without colour

	lastNote string // which tables of one kind need not repeat
}

func newTerminal(out *bufio.Writer, o Options) *terminal {
	t := &terminal{out: out, all: o.All, width: min(max(cmp.Or(o.Width, defaultWidth), narrowest), widest)}
	if o.Color {
		t.colors = map[tone]*color.Color{
			good: color.New(color.FgGreen), warn: color.New(color.FgYellow), bad: color.New(color.FgRed, color.Bold),
			dim: color.New(color.Faint), strong: color.New(color.Bold), caseID: color.New(color.FgCyan),
			marked: color.New(color.FgBlack, color.BgYellow),
		}
		for _, c := range t.colors {
			c.EnableColor()
		}
	}
	return t
}

func (t *terminal) document(d document) error {
	t.paragraph(span{t.cut(d.Scope), dim})
	// A terminal is read from the bottom up, so the most urgent section goes last.
	sections := filled(append(d.Sections, d.Measured)...)
	for _, s := range slices.Backward(sections) {
		if err := t.section(s); err != nil {
			return err
		}
	}
	if t.all || !d.briefly {
		if err := t.table(d.Figures, d.Figures.size); err != nil {
			return err
		}
		t.out.WriteByte('\n')
	}
	for _, warning := range d.Warnings {
		t.hang(span{"Note: ", warn}, plain(t.cut(warning)))
	}
	if len(d.Limits) > 0 {
		var limits []string
		for _, l := range d.Limits {
			limits = append(limits, l.What)
		}
		t.hang(span{}, span{limitsTitle + ": " + strings.Join(limits, "; ") + ".", dim})
	}
	if len(d.Warnings)+len(d.Limits) > 0 {
		t.out.WriteByte('\n')
	}
	for _, h := range d.Headline {
		t.hang(span{}, span{h, strong})
	}
	t.verdict(d.Verdict)
	return nil
}

// verdict gives the checks that decided it: all of them if it passed, and else one line for each that did not.
func (t *terminal) verdict(v result.Verdict) {
	say := func(lead span, message string) {
		lead.Text += ": "
		t.hang(lead, plain(message))
	}
	var passed []string
	for _, check := range v.Checks {
		if check.Status >= result.StatusPassed {
			passed = append(passed, check.Message)
		} else {
			say(statusSpan(check.Status), check.Message)
		}
	}
	if v.Status == result.StatusPassed {
		say(verdictSpan(v), strings.Join(passed, "; "))
	}
}

func (t *terminal) section(s section) error {
	rows := s.size
	if !t.all {
		rows = min(rows, s.brief)
		if rows == 0 {
			return nil
		}
		if s.perCase && rows < s.size {
			t.paragraph(span{s.Title + ": " + result.Count(s.size, "row") + ", which --all lists.", dim})
			return nil
		}
	}
	t.hang(span{}, span{t.cut(s.Title), strong})
	if s.Note != "" && s.Note != t.lastNote {
		t.lastNote = s.Note
		t.hang(span{}, span{s.Note, dim})
	}
	if s.asList {
		t.list(s.table, rows)
	} else if err := t.table(s.table, rows); err != nil {
		return err
	}
	if rows < s.size {
		t.hang(plain("  "), span{leftOut(rows, s.size, "row"), dim})
	}
	t.out.WriteByte('\n')
	return nil
}

// list gives each row a line of its short cells, and each of its prose cells a paragraph below.
func (t *terminal) list(table table, rows int) {
	for i := range rows {
		var short, prose []span
		for j, cell := range table.cells(i, t.all) {
			if table.Columns[j].Prose {
				prose = append(prose, cell)
			} else {
				short = append(short, cell)
			}
		}
		t.hang(span{"  - ", dim}, spaced(short)...)
		for _, cell := range prose {
			t.quote(plain("      "), cell)
		}
	}
}

func (t *terminal) blocks(blocks []block) {
	for i, b := range blocks {
		if i > 0 {
			t.out.WriteByte('\n')
		}
		t.hang(span{}, spaced(b.Head)...)
		t.quote(span{"  │ ", dim}, b.Quote...)
		labels := 0
		for _, l := range b.Lines {
			labels = max(labels, displayWidth(shortLabel(l)))
		}
		for _, l := range b.Lines {
			label := shortLabel(l)
			t.hang(span{"  " + label + strings.Repeat(" ", labels-displayWidth(label)+2), dim}, l.Spans...)
		}
	}
}

// shortLabel keeps a label that grows when it is spelled out from taking the whole width.
func shortLabel(l line) string { return inert.Cut(inert.Line(l.Label), gateLabelWidth) }

// spaced sets spans apart on one line.
func spaced(spans []span) (apart []span) {
	for i, s := range said(slices.Clone(spans)...) {
		if i > 0 {
			apart = append(apart, plain("  "))
		}
		apart = append(apart, s)
	}
	return apart
}

// paragraph writes text, if there is any, and an empty line.
func (t *terminal) paragraph(text span) {
	if text.Text != "" {
		t.hang(span{}, text)
		t.out.WriteByte('\n')
	}
}

// hang writes a paragraph after lead, which is already inert, and indents its further lines as far.
func (t *terminal) hang(lead span, spans ...span) {
	indent := displayWidth(lead.Text)
	for _, l := range wrap(escaped(spans, inert.Line), t.width-indent) {
		t.out.WriteString(t.paint(lead) + t.paint(l...) + "\n")
		lead = plain(strings.Repeat(" ", indent))
	}
}

// quote writes text with its own line breaks, and gutter before every line.
func (t *terminal) quote(gutter span, spans ...span) {
	block := func(s string) string { return strings.ReplaceAll(inert.Block(s), "\t", "    ") }
	for _, l := range wrap(escaped(spans, block), t.width-displayWidth(gutter.Text)) {
		t.out.WriteString(strings.TrimRight(t.paint(gutter)+t.paint(l...), " ") + "\n")
	}
}

// escaped returns spans as a terminal can show them.
func escaped(spans []span, escape func(string) string) []span {
	safe := make([]span, len(spans))
	for i, s := range spans {
		s.Text = escape(s.Text)
		if s.Tone == marked {
			s.Text = markOpen + s.Text + markClose
		}
		safe[i] = s
	}
	return safe
}

func (t *terminal) paint(spans ...span) string {
	var b strings.Builder
	for _, s := range spans {
		if c := t.colors[s.Tone]; c != nil {
			s.Text = c.Sprint(s.Text)
		}
		b.WriteString(s.Text)
	}
	return b.String()
}

func (t *terminal) cut(s string) string { return cut(s, t.all) }
