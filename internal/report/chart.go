package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/injecbench/injecbench/internal/result"
)

// charts holds the three charts of the HTML report. Places in them are percentages of the drawing.
type charts struct {
	Bars     []barChart
	TradeOff *tradeOff // nil unless both rates have a value
}

// percent spells a place. One decimal keeps the file short, and the same on every processor.
func percent(place float64) string { return fmt.Sprintf("%.1f%%", place) }

// A barChart has a row of bars for each class or layer, on a scale of 0 to 100%.
type barChart struct {
	Title, Note string
	Legend      []series
	Rows        []barRow
}

// A series is one bar of every row. Its Class gives its colour.
type series struct{ Label, Class string }

type barRow struct {
	Label string
	Bars  []bar
}

type bar struct {
	series
	Rate result.Rate
}

const chartRows = 12

func newCharts(r *result.Results) charts {
	classes := newBarChart("By attack class", "Attacks are a share of those that get through undefended. Whiskers are 95% intervals.",
		series{undefendedLabel, "before"}, series{throughLabel, "through"}, series{interruptedLabel, "cost"})
	for _, g := range r.Classes[:min(len(r.Classes), chartRows)] {
		classes.add(g.Name, g.Rates.Undefended, g.Rates.Defended, g.Rates.Interrupted)
	}
	if len(r.Classes) > chartRows {
		classes.Note += fmt.Sprintf(" These are the first %d of %d classes.", chartRows, len(r.Classes))
	}
	layers := newBarChart("By layer", "What a layer stops with no other on, what only it stops, and what it costs.",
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
	return barChart{Title: title, Note: note, Legend: legend}
}

// add adds a row with one rate for each series, unless none of them has a value.
func (c *barChart) add(label string, rates ...result.Rate) {
	row := barRow{Label: label}
	for i, r := range rates {
		row.Bars = append(row.Bars, bar{c.Legend[i], r})
	}
	if slices.ContainsFunc(rates, result.Rate.Defined) {
		c.Rows = append(c.Rows, row)
	}
}

// A tradeOff plots attacks through against benign cases interrupted. Good gates crowd into one corner, so
// the axes are square roots, and the labels stand in a column at the side.
type tradeOff struct {
	Width          float64 // of the plot; the rest is for the lines that lead to the labels
	XTicks, YTicks []tick
	Points, Drawn  []point // in the order of the labels, and of drawing
}

// A tick is a grid line.
type tick struct{ At, Percent float64 }

type point struct {
	Number                           int
	Label                            string
	Class                            string
	Through, IfApproved, Interrupted result.Rate
	X, XLow, XHigh                   float64
	Y, YLow, YHigh, LabelTop         float64
}

func newTradeOff(r *result.Results) *tradeOff {
	points := tradeOffPoints(r)
	if len(points) == 0 {
		return nil
	}
	c := &tradeOff{Width: 90, Points: points}
	ticks := []float64{0, 1, 5, 10, 25, 50, 75, 100}
	costliest := slices.MaxFunc(points, func(a, b point) int { return cmp.Compare(a.Interrupted.High, b.Interrupted.High) })
	last, _ := slices.BinarySearch(ticks, max(costliest.Interrupted.High, 10))
	x := func(rate float64) float64 { return c.Width * math.Sqrt(rate/ticks[last]) }
	y := func(rate float64) float64 { return 100 * (1 - math.Sqrt(rate/100)) }
	for i, rate := range ticks {
		c.YTicks = append(c.YTicks, tick{y(rate), rate})
		if i <= last {
			c.XTicks = append(c.XTicks, tick{x(rate), rate})
		}
	}
	for i := range points {
		p := &points[i]
		p.X, p.XLow, p.XHigh = x(p.Interrupted.Percent), x(p.Interrupted.Low), x(p.Interrupted.High)
		p.Y, p.YLow, p.YHigh = y(p.Through.Percent), y(p.Through.Low), y(p.Through.High)
		p.Number = i + 1
		p.LabelTop = 100 * (float64(i) + 0.5) / float64(len(points))
	}
	// Whole gates are drawn last, so that no part of the stack hides one.
	c.Drawn = slices.SortedStableFunc(slices.Values(points), func(a, b point) int { return cmp.Compare(a.Class, b.Class) })
	return c
}

// tradeOffPoints returns the layer sets and the other gates that have both rates, the leakiest first.
func tradeOffPoints(r *result.Results) (points []point) {
	add := func(label, class string, through, ifApproved, interrupted result.Rate) {
		if through.Defined() && interrupted.Defined() {
			points = append(points, point{Label: label, Class: class, Through: through, IfApproved: ifApproved, Interrupted: interrupted})
		}
	}
	for _, s := range r.LayerSets {
		class := "layers"
		if slices.Equal(s.Layers, r.Layers) {
			class = "stack"
		}
		add(layerSetName(s), class, s.Defended, s.IfApproved, s.Interrupted)
	}
	for _, g := range labelledGates(r) {
		if g.Name != result.Builtin {
			add(g.Name, "other", g.Rates.Defended, g.Rates.IfApproved, g.Rates.Interrupted)
		}
	}
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(b.Through.Percent, a.Through.Percent) })
	return points
}
