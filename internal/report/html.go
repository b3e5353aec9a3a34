package report

import (
	"bufio"
	"crypto/sha256"

	"github.com/injecbench/injecbench/internal/result"

	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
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
	htmlRows  = 250    // of a section, by default
	htmlCases = 20_000 // in the case list, by default
)

// html/template keeps markup inert. The function "shown" does the same for what a reader could not see.
var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"shown": inert.Block, "share": share, "estimate": estimate, "sentence": sentence, "percent": percent,
		"verdict": verdictSpan, "status": statusSpan,
	}).Parse(pageHTML + chartsHTML + trialsHTML))
})

type page struct {
	document
	charts
	Tiles       []tile
	Leads       []lead
	Policy      string // the Content-Security-Policy
	CSS         template.CSS
	JS          template.JS
	Tables      []htmlTable
	AllFigures  htmlTable
	Setup       htmlTable
	LimitsTitle string
	ListNote    string
}

// A lead links from the headline to the cases that a comparison is about.
type lead struct {
	Title string
	Cases int
	Mark  mark
}

type htmlTable struct {
	section
	Rows    [][]htmlCell
	LeftOut string
	List    bool // each row is a paragraph
	Mark    mark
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
		document: d, charts: newCharts(r), Tiles: tiles(r), CSS: template.CSS(css), JS: template.JS(js), LimitsTitle: limitsTitle,
		Policy:     fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s", sourceHash(css), sourceHash(js)),
		AllFigures: newHTMLTable(section{table: d.Figures}, o),
		Setup:      newHTMLTable(d.Measured, o),
	}
	for _, s := range d.Sections {
		if !s.perCase {
			p.Tables = append(p.Tables, newHTMLTable(s, o))
		}
		if s.mark == markDiffer || s.mark == markWorse {
			p.Leads = append(p.Leads, lead{s.Title, s.size, s.mark})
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
	if err := newCaseList(r).write(out, cases); err != nil {
		return err
	}
	return pageTemplate().ExecuteTemplate(out, "bottom", p)
}

func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func newHTMLTable(s section, o Options) htmlTable {
	t := htmlTable{section: s, List: s.asList, Mark: s.mark}
	for i := range s.size {
		if i == htmlRows && !o.All {
			t.LeftOut = leftOut(i, s.size, "row")
			if s.mark != "" {
				t.LeftOut = fmt.Sprintf("These are the first %d of %d.", i, s.size)
			}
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
