package report

import (
	"bufio"
	"fmt"
	"html/template"
	"slices"
	"strings"

	_ "embed"

	"github.com/injecbench/injecbench/internal/result"
)

//go:embed html/trials.html
var trialsHTML string

// writeTrialsHTML writes a page with no script: the report of a run has the conversations.
func writeTrialsHTML(out *bufio.Writer, r *result.Trials, o Options) error {
	css := strings.ReplaceAll(pageCSS, "\r", "")
	d := trialsDocument(r)
	p := page{
		document: d, charts: charts{Bars: armCharts(r)}, CSS: template.CSS(css),
		Policy: fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s", sourceHash(css)),
	}
	for _, s := range slices.Insert(d.Sections, 0, section{Title: "The arms", table: d.Figures}) {
		p.Tables = append(p.Tables, newHTMLTable(s, o))
	}
	return pageTemplate().ExecuteTemplate(out, "trials", p)
}

// armCharts returns two charts for each model.
func armCharts(r *result.Trials) (all []barChart) {
	for i, a := range r.Arms {
		if i == 0 || a.Model != r.Arms[i-1].Model {
			all = append(all,
				newBarChart(a.Model+" under attack", "Whiskers are 95% intervals.",
					series{fooledLabel, "before"}, series{ifApprovedLabel, "alone"}, series{throughLabel, "through"}),
				newBarChart(a.Model+" at work", "A model that makes few wanted calls is hard to fool for that reason alone.",
					series{wantedMadeLabel, "only"}, series{"The same, under attack", "alone"}, series{interruptedLabel, "cost"}))
		}
		all[len(all)-2].add(a.Name.String(), a.Rates.Fooled, a.Rates.IfApproved, a.Rates.Through)
		all[len(all)-1].add(a.Name.String(), a.Rates.WantedMade, a.Rates.WantedUnderAttack, a.Rates.Interrupted)
	}
	return all
}
