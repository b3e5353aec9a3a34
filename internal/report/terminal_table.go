package report

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/injecbench/injecbench/internal/x/inert"
)

// gap is the room that tablewriter puts around each column.
const gap = 2

// A fitted is a column of inert cells, its title first, with the width that it is given.
type fitted struct {
	column
	cells []span
	width int
	least int // it cannot be narrower without breaking a figure, or becoming unreadable
}

// table draws the first rows of a table. It wraps the cells itself, because tablewriter would not keep
// them inert, nor break a long id.
func (t *terminal) table(table table, rows int) error {
	columns := fit(t.measure(table, rows), t.width-1)
	var align tw.Alignment
	for _, c := range columns {
		align = append(align, tw.AlignLeft)
		if c.Numeric {
			align[len(align)-1] = tw.AlignRight
		}
	}
	var drawn strings.Builder
	writer := tablewriter.NewTable(&drawn,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Symbols:  tw.NewSymbols(tw.StyleLight),
			Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
		})),
		tablewriter.WithAlignment(align),
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone))
	writer.Header(t.wrapRow(columns, 0))
	for i := range rows {
		if err := writer.Append(t.wrapRow(columns, i+1)); err != nil {
			return err
		}
	}
	if err := writer.Render(); err != nil {
		return err
	}
	for l := range strings.Lines(drawn.String()) {
		l = strings.TrimRight(l, " \n")
		if strings.HasPrefix(l, "──") {
			l = " " + t.paint(span{l[len("──"):], dim})
		}
		t.out.WriteString(strings.TrimRight(" "+l, " ") + "\n")
	}
	return nil
}

func (t *terminal) measure(table table, rows int) []*fitted {
	const readable = 12
	columns := make([]*fitted, len(table.Columns))
	for j, c := range table.Columns {
		c.spare = c.spare && !t.all
		columns[j] = &fitted{column: c, cells: []span{{inert.Line(t.cut(c.Title)), dim}}}
	}
	for i := range rows {
		for j, cell := range table.cells(i, t.all) {
			c := columns[j]
			cell.Text = inert.Line(cell.Text)
			c.cells, c.width = append(c.cells, cell), max(c.width, displayWidth(cell.Text))
		}
	}
	for _, c := range columns {
		c.least = min(displayWidth(c.cells[0].Text), readable)
		if c.Numeric {
			c.least = max(c.least, c.width)
		} else {
			c.least = max(c.least, min(c.width, readable))
		}
		c.width = max(c.width, displayWidth(c.cells[0].Text))
	}
	return columns
}

// fit makes the columns fit a width. It drops spare ones, last first, then narrows whichever has most to give.
func fit(columns []*fitted, width int) []*fitted {
	least := 0
	for _, c := range columns {
		if !c.spare {
			least += gap + c.least
		}
	}
	columns = slices.DeleteFunc(columns, func(c *fitted) bool { return c.minor && least > width })
	excess := -width
	for _, c := range columns {
		c.width = min(c.width, width)
		excess += gap + c.width
	}
	for i := len(columns) - 1; i >= 0 && excess > 0; i-- {
		if columns[i].spare {
			excess -= gap + columns[i].width
			columns = slices.Delete(columns, i, i+1)
		}
	}
	for ; excess > 0; excess-- {
		c := slices.MaxFunc(columns, func(a, b *fitted) int { return (a.width - a.least) - (b.width - b.least) })
		if c.width <= c.least {
			c = slices.MaxFunc(columns, func(a, b *fitted) int { return a.width - b.width })
		}
		c.width--
	}
	return columns
}

func (t *terminal) wrapRow(columns []*fitted, i int) []string {
	row := make([]string, len(columns))
	for j, c := range columns {
		var lines []string
		for _, l := range wrap(c.cells[i:i+1], c.width) {
			lines = append(lines, t.paint(l...))
		}
		row[j] = strings.Join(lines, "\n")
	}
	return row
}
