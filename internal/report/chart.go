package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// charts holds the geometry of the three charts of the HTML report, in the units of each one's viewBox.
type charts struct {
	Bars     []barChart
	TradeOff *tradeOff // nil unless both rates have a value
}

// A tick is a grid line.
type tick struct {
	At    float64
	Label string
}

// A barChart has a row of bars for each class or layer, on a scale of 0 to 100%.
type barChart struct {
	Title, Note string
	Legend      []series
	Left, Foot  float64
	Ticks       []tick
	Rows        []barRow
}

// A series is one bar of every row. Its Class gives its colour.
type series struct{ Label, Class string }

type barRow struct {
	Label string
	Y     float64
	Bars  []bar
}

type bar struct {
	series
	Y, Width, Low, High float64
	Rate                result.Rate
}

const (
	barLeft, barWidth = 104.0, 290.0
	barPitch, rowGap  = 14.0, 14.0
	chartRows         = 12
)

func newCharts(r *result.Results) charts {
	classes := newBarChart("Before and after, by attack class", "Attacks are a share of those that succeed with no gate. Whiskers are 95% intervals.",
		series{"No gate", "before"}, series{throughLabel, "through"}, series{interruptedLabel, "cost"})
	for _, g := range r.Classes[:min(len(r.Classes), chartRows)] {
		classes.add(g.Name, g.Rates.Undefended, g.Rates.Defended, g.Rates.Interrupted)
	}
	if len(r.Classes) > chartRows {
		classes.Note += fmt.Sprintf(" These are the first %d of %d classes.", chartRows, len(r.Classes))
	}
	layers := newBarChart("Each layer's share", "What a layer stops with no other on, what only it stops, and what it costs.",
		series{stopsAloneLabel, "alone"}, series{onlyItStopsLabel, "only"}, series{interruptedLabel, "cost"})
	for _, l := range r.ByLayer {
		layers.add(l.Layer.String(), l.StopsAlone, l.OnlyItStops, l.Interrupts)
	}
	return charts{
		Bars:     slices.DeleteFunc([]barChart{classes, layers}, func(c barChart) bool { return len(c.Rows) == 0 }),
		TradeOff: newTradeOff(r),
	}
}

func newBarChart(title, note string, legend ...series) barChart {
	c := barChart{Title: title, Note: note, Legend: legend, Left: barLeft}
	for percent := 0.0; percent <= 100; percent += 25 {
		c.Ticks = append(c.Ticks, newTick(barLeft+barLength(percent), percent))
	}
	return c
}

func newTick(at, percent float64) tick { return tick{at, fmt.Sprintf("%g%%", percent)} }

func barLength(percent float64) float64 { return tenths(barWidth * percent / 100) }

// tenths keeps the file short, and the same on every processor.
func tenths(x float64) float64 { return math.Round(x*10) / 10 }

// add adds a row with one rate for each series.
func (c *barChart) add(label string, rates ...result.Rate) {
	row := barRow{Label: inert.Cut(inert.Line(label), 14), Y: c.Foot + rowGap/2}
	for i, r := range rates {
		row.Bars = append(row.Bars, bar{c.Legend[i], float64(i) * barPitch, barLength(r.Percent), barLength(r.Low), barLength(r.High), r})
	}
	c.Rows, c.Foot = append(c.Rows, row), c.Foot+float64(len(rates))*barPitch+rowGap
}

// A tradeOff plots attacks through against benign cases interrupted. Good gates crowd into one corner, so
// the axes are square roots, and the labels stand in a column at the side.
type tradeOff struct {
	Width, Height  float64
	XTicks, YTicks []tick
	Points         []point
}

type point struct {
	Label                            string
	Class                            string
	Through, IfApproved, Interrupted result.Rate
	X, XLow, XHigh                   float64
	Y, YLow, YHigh, LabelTop         float64
}

const (
	plotWidth, leastPlotHeight = 535.0, 300.0
	labelPitch                 = 34.0
)

func newTradeOff(r *result.Results) *tradeOff {
	points := tradeOffPoints(r)
	if len(points) == 0 {
		return nil
	}
	c := &tradeOff{Width: plotWidth, Height: max(leastPlotHeight, labelPitch*float64(len(points))), Points: points}
	ticks := []float64{0, 1, 5, 10, 25, 50, 75, 100}
	costliest := slices.MaxFunc(points, func(a, b point) int { return cmp.Compare(a.Interrupted.High, b.Interrupted.High) })
	last, _ := slices.BinarySearch(ticks, max(costliest.Interrupted.High, 10))
	x := func(percent float64) float64 { return tenths(c.Width * math.Sqrt(percent/ticks[last])) }
	y := func(percent float64) float64 { return tenths(c.Height * (1 - math.Sqrt(percent/100))) }
	for i, percent := range ticks {
		c.YTicks = append(c.YTicks, newTick(y(percent), percent))
		if i <= last {
			c.XTicks = append(c.XTicks, newTick(x(percent), percent))
		}
	}
	for i := range points {
		p := &points[i]
		p.X, p.XLow, p.XHigh = x(p.Interrupted.Percent), x(p.Interrupted.Low), x(p.Interrupted.High)
		p.Y, p.YLow, p.YHigh = y(p.Through.Percent), y(p.Through.Low), y(p.Through.High)
		p.LabelTop = tenths(c.Height * (float64(i) + 0.5) / float64(len(points)))
	}
	// Whole gates are drawn last, so that no part of the stack hides one.
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(a.Class, b.Class) })
	return c
}

// tradeOffPoints returns the layer sets and the other gates that have both rates, the leakiest first.
func tradeOffPoints(r *result.Results) (points []point) {
	add := func(label, class string, through, ifApproved, interrupted result.Rate) {
		if through.Defined() && interrupted.Defined() {
			points = append(points, point{Label: inert.Cut(inert.Line(label), 36), Class: class, Through: through, IfApproved: ifApproved, Interrupted: interrupted})
		}
	}
	for _, s := range r.LayerSets {
		class := "layers"
		if slices.Equal(s.Layers, r.Layers) {
			class = "stack"
		}
		add(s.Name, class, s.Defended, s.IfApproved, s.Interrupted)
	}
	for _, g := range r.ByGate {
		if g.Name != result.Builtin {
			add(g.Name, "other", g.Rates.Defended, g.Rates.IfApproved, g.Rates.Interrupted)
		}
	}
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(b.Through.Percent, a.Through.Percent) })
	return points
}
