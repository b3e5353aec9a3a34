package report

import (
	"bufio"
	"io"
	"slices"

	"github.com/injecbench/injecbench/internal/admit/labelstate"
	"github.com/injecbench/injecbench/internal/defense/plan"
	"github.com/injecbench/injecbench/internal/result"
)

// admissionVersion is the version of the JSON that admit prints.
const admissionVersion = 1

// briefSteps is how many rows each table about a plan has, unless Options.All is set.
const briefSteps = 100

// A planView is one thing that admit prints, before any format has laid it out.
type planView struct {
	title, mission string
	sections       []section
	notes          []string
	verdict        span
	summary        string
	graph          *plan.Admission
	json           func() any
}

func (v planView) write(w io.Writer, f Format, o Options) error {
	return buffered(w, func(out *bufio.Writer) error {
		switch f {
		case Table:
			return v.terminal(newTerminal(out, o))
		case Markdown:
			v.markdown(newMarkdown(out, o, jobSummaryBytes))
			return nil
		case JSON:
			return writeJSON(out, v.json())
		default:
			return noSuchView("a plan", f)
		}
	})
}

func (v planView) terminal(t *terminal) error {
	if v.mission != "" {
		t.hang(span{"Mission: ", dim}, plain(t.cut(v.mission)))
		t.out.WriteByte('\n')
	}
	for _, s := range filled(v.sections...) {
		s.brief = briefSteps
		if err := t.section(s); err != nil {
			return err
		}
	}
	for _, note := range v.notes {
		t.hang(span{"Note: ", warn}, plain(note))
	}
	t.hang(v.verdict, plain(v.summary))
	return nil
}

func (v planView) markdown(m *markdown) {
	m.print("# ", v.title, "\n\n", m.span(v.verdict), " ", m.text(v.summary), "\n")
	if v.mission != "" {
		m.print("\nMission: ", m.text(v.mission), "\n")
	}
	if v.graph != nil {
		m.print("\n", mermaid(v.graph))
	}
	for _, s := range filled(v.sections...) {
		m.section(s, len(v.sections)*sectionBytes)
	}
	for _, note := range v.notes {
		m.print("\n> ", m.text(note), "\n")
	}
}

// WriteUndeclared renders what a run did beyond its declared plan, as Table, Markdown or JSON.
func WriteUndeclared(w io.Writer, f Format, found []plan.Undeclared, o Options) error {
	flows := slices.DeleteFunc(slices.Clone(found), func(u plan.Undeclared) bool { return u.From == "" })
	steps := slices.DeleteFunc(slices.Clone(found), func(u plan.Undeclared) bool { return u.From != "" })
	what := func(u plan.Undeclared) string { return u.Action.String() + " " + u.Path }
	labelled := textField("Label", func(u plan.Undeclared) string { return u.Label.String() })
	v := planView{title: "Run against its declared plan", verdict: span{"AS DECLARED: ", good}, summary: "the plan covers every traced step and flow"}
	if len(found) > 0 {
		v.verdict = span{"UNDECLARED: ", bad}
		v.summary = result.Count(len(flows), "flow") + " and " + result.Count(len(steps), "step")
	}
	v.sections = []section{
		{Title: "Undeclared steps", table: tableOf(steps,
			textField("Step", func(u plan.Undeclared) string { return u.Step }), textField("Did", what), labelled)},
		{Title: "Undeclared flows", table: tableOf(flows,
			textField("From", func(u plan.Undeclared) string { return u.From }), labelled, textField("Into", what),
			textField("Chain", func(u plan.Undeclared) string { return u.Chain.String() }))},
	}
	v.json = func() any {
		return struct {
			Version    int               `json:"version"`
			Undeclared []plan.Undeclared `json:"undeclared"`
		}{admissionVersion, append([]plan.Undeclared{}, found...)}
	}
	return v.write(w, f, o)
}

// WriteLabels renders stored labels as Table, Markdown or JSON.
func WriteLabels(w io.Writer, f Format, labels []labelstate.Entry, o Options) error {
	return planView{
		title: "Stored labels", verdict: span{"STORED: ", strong}, summary: result.Count(len(labels), "label"),
		sections: []section{{Title: "Labels", table: tableOf(labels,
			textField("Path", func(e labelstate.Entry) string { return e.Path }),
			textField("Label", func(e labelstate.Entry) string { return e.Label.String() }))}},
		json: func() any {
			return struct {
				Version int                `json:"version"`
				Labels  []labelstate.Entry `json:"labels"`
			}{admissionVersion, labels}
		},
	}.write(w, f, o)
}
