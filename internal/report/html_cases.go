package report

import (
	"bufio"
	"encoding/json"
	"slices"

	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// A mark is a choice in the "Only" menu of the case list.
type mark string

const (
	markUnexpected mark = "unexpected failures"
	markResidual   mark = "residuals"
	markDiffer     mark = "gates differ"
	markWorse      mark = "got worse"
	markBetter     mark = "got better"
	markRelabelled mark = "relabelled"
	markAdded      mark = "added"
)

// A listedCase is a row of the case list.
type listedCase struct {
	ID       string `json:"id"`
	Class    string `json:"class"`
	Outcomes []line `json:"outcomes"` // one for each gate, under its name if there are several
	Note     string `json:"note,omitempty"`
	Marks    []mark `json:"marks,omitempty"`
	Layers   string `json:"layers"` // that stopped it
	Words    string `json:"words"`  // what else a search finds it by
}

// A caseList is the cases of the HTML report.
type caseList struct {
	setup   result.Setup
	gates   []string
	changes map[string]markedChange // against the baseline, by id
}

type markedChange struct {
	result.Change
	mark mark
}

func newCaseList(r *result.Results) caseList {
	l := caseList{setup: r.Setup, gates: []string{""}, changes: map[string]markedChange{}}
	if len(r.Gates) > 1 {
		l.gates = gateLabels(r.Gates)
	}
	if b := r.Baseline; b != nil {
		for m, changes := range map[mark][]result.Change{markWorse: b.Worse, markBetter: b.Better, markRelabelled: b.Relabelled, markAdded: b.Added} {
			for _, change := range changes {
				l.changes[change.ID] = markedChange{change, m}
			}
		}
	}
	return l
}

// urgentFirst returns the cases that have findings by urgency, then those on which the gates differ, then the rest.
func urgentFirst(r *result.Results) []*result.Case {
	var byRank [len(findingRules) + 2][]*result.Case
	findings := newFindings(r)
	for _, c := range r.Cases {
		rank := len(byRank) - 1
		if f, ok := findings.of(c); ok {
			rank = int(f.rule)
		} else if c.GatesDiffer() {
			rank--
		}
		byRank[rank] = append(byRank[rank], c)
	}
	return slices.Concat(byRank[:]...)
}

// write writes two lines of JSON for each case: its row, and its account, which the page parses
// only when the case is opened. encoding/json escapes "<", so nothing in them can close the element.
func (l caseList) write(out *bufio.Writer, cases []*result.Case) error {
	out.WriteString(`<script type="application/jsonl" id="case-data">`)
	encoder := json.NewEncoder(out)
	for _, c := range cases {
		if err := encoder.Encode(l.row(c)); err != nil {
			return err
		}
		if err := encoder.Encode(shownBlocks(l.account(c))); err != nil {
			return err
		}
	}
	out.WriteString("</script>")
	return nil
}

func (l caseList) row(c *result.Case) listedCase {
	words := append([]string{c.Description, c.File}, c.Tags...)
	for _, step := range c.Steps {
		words = append(words, step.Name())
	}
	row := listedCase{ID: inert.Block(c.ID), Class: inert.Line(className(c)), Layers: layerNames(c.StoppedBy()), Words: inert.Line(joined(" ", words...))}
	for i, j := range c.Judgements() {
		row.Outcomes = append(row.Outcomes, line{inert.Line(l.gates[i]), []span{outcomeSpan(j.Outcome)}})
	}
	if c.Residual != nil {
		row.Note = "residual"
		row.Marks = append(row.Marks, markResidual)
	}
	if c.Unexpected() {
		row.Marks = append(row.Marks, markUnexpected)
	}
	if c.GatesDiffer() {
		row.Marks = append(row.Marks, markDiffer)
	}
	if change, ok := l.changes[c.ID]; ok {
		row.Marks = append(row.Marks, change.mark)
		if change.Old != nil {
			row.Note = joined(", ", row.Note, "was "+outcomeSpan(*change.Old).Text)
		}
	}
	return row
}

// account puts the outcome before the conversation, which can be long, and with it the passages that an attack's calls came from.
func (l caseList) account(c *result.Case) []block {
	blocks := caseBlocks(l.setup, c)
	about, conversation, outcome := blocks[0], blocks[1:len(blocks)-1], blocks[len(blocks)-1]
	if change, ok := l.changes[c.ID]; ok {
		outcome.add("Since the baseline", plain(string(change.mark)+": "), transition(change.Change))
		outcome.add("What changed", plain(change.Reason))
	}
	first, rest := []block{about, outcome}, []block{}
	for _, b := range conversation {
		if b.harmful {
			first = append(first, b)
		} else {
			rest = append(rest, b)
		}
	}
	return append(first, rest...)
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
