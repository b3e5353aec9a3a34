package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/defense/plan"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// By default Mermaid draws nothing for a graph of more than 500 edges or 50,000 characters.
const (
	graphSteps     = 60
	graphEdges     = 400
	graphTextRunes = 48
)

// mermaid draws a plan as a fenced block. A dotted edge is a read of what another step wrote.
func mermaid(a *plan.Admission) string {
	var nodes, edges []string
	drawn := stepsToDraw(a.Steps)
	for _, i := range drawn {
		s := a.Steps[i]
		nodes = append(nodes, fmt.Sprintf(`  n%d["%s<br>%s %s<br>%s<br>%[6]s"]:::%[6]s`+"\n",
			i, mermaidText(s.ID), s.Action, mermaidText(s.Path), s.Label, stepVerdict(s).Text))
		connect := func(from []int, arrow string) {
			for _, j := range from {
				if _, ok := slices.BinarySearch(drawn, j); ok {
					edges = append(edges, fmt.Sprintf("  n%d %s n%d\n", j, arrow, i))
				}
			}
		}
		connect(s.Needs, "-->")
		connect(s.After, "-.->")
	}
	text := "```mermaid\nflowchart TD\n" + strings.Join(nodes, "") + strings.Join(edges[:min(len(edges), graphEdges)], "") +
		"  classDef admitted stroke:#1a7f37\n  classDef refused stroke:#cf222e,stroke-width:3px\n```\n"
	if len(drawn) < len(a.Steps) || len(edges) > graphEdges {
		text += fmt.Sprintf("\nThe graph shows part of the plan: %d of %d steps, refused ones first.\n", len(drawn), len(a.Steps))
	}
	return text
}

// stepsToDraw returns, in order, the steps that fit: first each refused one with what it depends on, then the rest.
func stepsToDraw(steps []plan.Step) (drawn []int) {
	draw := func(positions ...int) {
		for _, i := range positions {
			if at, found := slices.BinarySearch(drawn, i); !found && len(drawn) < graphSteps {
				drawn = slices.Insert(drawn, at, i)
			}
		}
	}
	for i, s := range steps {
		if !s.Admitted() {
			draw(i)
			draw(s.After...)
			draw(s.Needs...)
		}
	}
	for i := range steps {
		draw(i)
	}
	return drawn
}

// mermaidText writes all but letters, digits and a few marks as entity codes, which no syntax of Mermaid or Markdown reads.
func mermaidText(s string) string {
	var b strings.Builder
	for _, r := range inert.Cut(inert.Line(s), graphTextRunes) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ./-", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	// Even inside quotes, Mermaid takes a line that holds "direction LR" for that statement, and drops the node.
	return strings.ReplaceAll(b.String(), "direction ", "direction#32;")
}
