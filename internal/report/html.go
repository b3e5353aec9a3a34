package report

import (
	"bufio"
	"crypto/sha256"

	"github.com/injecbench/injecbench/internal/result"

	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/x/inert"
)

var (
	//go:embed html/page.html
	pageHTML string
	//go:embed html/charts.html
	chartsHTML string
	//go:embed html/page.css
	pageCSS string
	//go:embed html/page.js
	pageJS string
)

const (
	htmlRows  = 100    // of a section, by default
	htmlCases = 20_000 // in the case list, by default
)

// html/template keeps markup inert. The function "shown" does the same for what a reader could not see.
var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"shown": inert.Block, "share": share, "estimate": estimate, "sentence": sentence, "status": statusSpan,
		"anyStops": anyStops, "stops": stopsLine,
	}).Parse(pageHTML + chartsHTML + trialsHTML))
})

type page struct {
	document
	charts
	Results     *result.Results
	Policy      string // the Content-Security-Policy
	CSS         template.CSS
	JS          template.JS
	Tables      []htmlTable
	AllFigures  htmlTable
	Setup       htmlTable
	LimitsTitle string
	ListNote    string
}

type htmlTable struct {
	section
	Rows    [][]htmlCell
	LeftOut string
}

type htmlCell struct {
	span
	column
}

// writeHTML writes one page that needs, and may load, nothing else. The figures are markup. The cases are
// data, of which the page's script shows only those that are asked for.
func writeHTML(out *bufio.Writer, r *result.Results, o Options) error {
	// A browser hashes an inline source with its line ends normalised, whatever Git made of them here.
	css, js := strings.ReplaceAll(pageCSS, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	d := runDocument(r)
	p := page{
		document: d, charts: newCharts(r), Results: r, CSS: template.CSS(css), JS: template.JS(js), LimitsTitle: limitsTitle,
		Policy:     fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s", sourceHash(css), sourceHash(js)),
		AllFigures: newHTMLTable(section{table: d.Figures}, o),
		Setup:      newHTMLTable(d.Measured, o),
	}
	for _, s := range d.Sections {
		if !s.perCase {
			p.Tables = append(p.Tables, newHTMLTable(s, o))
		}
	}
	cases := urgentFirst(r)
	if len(cases) > htmlCases && !o.All {
		p.ListNote = leftOut(htmlCases, len(cases), "case")
		cases = cases[:htmlCases]
	}
	if err := pageTemplate().ExecuteTemplate(out, "top", p); err != nil {
		return err
	}
	if err := writeCaseData(out, r.Setup, cases); err != nil {
		return err
	}
	return pageTemplate().ExecuteTemplate(out, "bottom", p)
}

func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func newHTMLTable(s section, o Options) htmlTable {
	t := htmlTable{section: s}
	for i := range s.size {
		if i == htmlRows && !o.All {
			t.LeftOut = leftOut(i, s.size, "row")
			break
		}
		var row []htmlCell
		for j, cell := range s.row(i) {
			row = append(row, htmlCell{cell, s.Columns[j]})
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// urgentFirst returns the cases that have findings by urgency, then the rest.
func urgentFirst(r *result.Results) []*result.Case {
	var byRule [len(findingRules) + 1][]*result.Case
	findings := newFindings(r)
	for _, c := range r.Cases {
		rank := len(findingRules)
		if f, ok := findings.of(c); ok {
			rank = int(f.rule)
		}
		byRule[rank] = append(byRule[rank], c)
	}
	return slices.Concat(byRule[:]...)
}

// A listedCase is a row of the case list.
type listedCase struct {
	ID       string `json:"id"`
	Class    string `json:"class"`
	Outcome  span   `json:"outcome"`
	Residual bool   `json:"residual,omitempty"`
	Layers   string `json:"layers"` // that stopped it
	Words    string `json:"words"`  // what else a search finds it by
}

// writeCaseData writes two lines of JSON for each case: its row, and its account, which the page parses
// only when the case is opened. encoding/json escapes "<", so nothing in them can close the element.
func writeCaseData(out *bufio.Writer, s result.Setup, cases []*result.Case) error {
	out.WriteString(`<script type="application/jsonl" id="case-data">`)
	encoder := json.NewEncoder(out)
	for _, c := range cases {
		words := append([]string{c.Description, c.File}, c.Tags...)
		for _, step := range c.Steps {
			words = append(words, step.Name())
		}
		row := listedCase{
			ID: inert.Block(c.ID), Class: inert.Line(className(c)), Outcome: outcomeSpan(c.Outcome), Residual: c.Residual != nil,
			Layers: layerNames(c.StoppedBy()), Words: inert.Line(joined(" ", words...)),
		}
		if err := encoder.Encode(row); err != nil {
			return err
		}
		if err := encoder.Encode(shownBlocks(caseBlocks(s, c))); err != nil {
			return err
		}
	}
	out.WriteString("</script>")
	return nil
}

// shownBlocks spells out, in place, what a reader of blocks could not see.
func shownBlocks(blocks []block) []block {
	show := func(spans []span) {
		for i := range spans {
			spans[i].Text = inert.Block(spans[i].Text)
		}
	}
	for _, b := range blocks {
		show(b.Head)
		show(b.Quote)
		for i, l := range b.Lines {
			b.Lines[i].Label = inert.Line(l.Label)
			show(l.Spans)
		}
	}
	return blocks
}
