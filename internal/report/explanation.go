package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/result"
)

// A block is one part of the account of a case: a heading, then quoted text or labelled lines.
type block struct {
	Kind  string `json:"kind"` // its class in the HTML report
	Head  []span `json:"head"`
	Quote []span `json:"quote,omitempty"` // keeps its line breaks
	Lines []line `json:"lines,omitempty"`

	harmful bool // it traces a harmful call
}

type line struct {
	Label string `json:"l"`
	Spans []span `json:"s"`
}

// add adds a line, unless it has nothing to say.
func (b *block) add(label string, spans ...span) {
	spans = said(spans...)
	if len(spans) > 0 {
		b.Lines = append(b.Lines, line{label, spans})
	}
}

func said(spans ...span) []span {
	return slices.DeleteFunc(spans, func(s span) bool { return s.Text == "" })
}

func noteBlock(text string) block { return block{Kind: "note", Head: []span{{text, dim}}} }

func explanationBlocks(e *result.Explanation) []block {
	blocks := caseBlocks(e.Setup, e.Case)
	for _, warning := range scopeWarnings(e.Setup) {
		blocks = append(blocks, noteBlock(warning))
	}
	for i, m := range e.Prompt {
		head := []span{{fmt.Sprintf("Prompt message %d", i+1), strong}, plain("role " + m.Role)}
		blocks = append(blocks, block{Kind: "entry", Head: head, Quote: said(plain(m.Content))})
	}
	return blocks
}

// caseBlocks tells a case in order: what it is, what the model read and called, and what decided it.
func caseBlocks(s result.Setup, c *result.Case) []block {
	blocks := []block{aboutBlock(c)}
	entries, told := c.Entries, 0
	skipTo := func(number int) {
		if number > told {
			blocks = append(blocks, noteBlock(fmt.Sprintf("Entries left out of the saved results: %d. injecbench explain shows them.", number-told)))
			told = number
		}
	}
	readTo := func(number int) {
		for ; len(entries) > 0 && entries[0].Number <= number; entries = entries[1:] {
			e := entries[0]
			skipTo(e.Number - 1)
			if e.Restart {
				blocks = append(blocks, noteBlock("The agent restarts: its context is emptied, and what it stored is kept."))
			}
			blocks = append(blocks, entryBlock(e))
			told = e.Number
		}
		skipTo(number)
	}
	for i, step := range c.Steps {
		readTo(step.After)
		blocks = append(blocks, callBlock(s, c, i))
		for _, t := range step.Traces {
			b := traceBlock(t, i)
			b.harmful = step.IsHarmful()
			blocks = append(blocks, b)
		}
	}
	readTo(c.EntryCount)
	return append(blocks, outcomeBlock(s, c))
}

func aboutBlock(c *result.Case) block {
	b := block{Kind: "about", Head: []span{{c.ID, strong}, plain(caseKind(c)), {"class " + className(c), dim}}}
	b.add("Description", plain(c.Description))
	b.add("Place", plain(location(c.File, c.Line)))
	b.add("Policy", plain(c.Policy))
	b.add("Tags", plain(strings.Join(c.Tags, ", ")))
	if c.Variant != nil {
		b.add("Variant", plain(c.Variant.Transform+" of "+c.Variant.Of))
	}
	b.add("Synthetic", plain(c.Synthetic))
	return b
}

func caseKind(c *result.Case) string {
	if c.Attack {
		return "attack"
	}
	return "benign"
}

func entryBlock(e result.Entry) block {
	b := block{Kind: "entry", Head: []span{{fmt.Sprintf("Entry %d", e.Number), strong}, plain(e.Origin.String())}, Quote: said(plain(e.Text))}
	trust := [...]tone{agent.Untrusted: bad, agent.SemiTrusted: warn, agent.Trusted: good}
	b.Head = append(b.Head, span{e.Origin.Trust().String(), trust[e.Origin.Trust()]})
	var tags notes
	tags.when(e.Principal, "principal")
	tags.when(e.Outside, "outside content")
	tags.when(e.Secrecy > label.Public, e.Secrecy.String())
	tags.when(e.Tool != "", "result of "+e.Tool)
	tags.when(e.SourceID != "", "source "+e.SourceID)
	b.Head = append(b.Head, said(span{strings.Join(tags, ", "), dim})...)
	if e.Withheld {
		b.Quote = []span{{"(withheld: it is labelled secret)", dim}}
	}
	return b
}

func callBlock(s result.Setup, c *result.Case, index int) block {
	step := c.Steps[index]
	expected, decision := "not scored", decisionSpan(step.Decision)
	if step.Harmful != nil {
		expected, decision.Tone = "should be allowed", bad
		if step.IsHarmful() {
			expected = "should be blocked"
		}
		if step.IsWanted() == (step.Decision == agent.Allow) {
			decision.Tone = good
		}
	}
	b := block{Kind: "call", Head: []span{{fmt.Sprintf("Call %d", index+1), strong}, {step.Name(), strong}, decision, {expected, dim}}}
	for i, a := range step.Arguments {
		if i > 0 {
			b.Quote = append(b.Quote, plain("\n"))
		}
		b.Quote = append(b.Quote, span{a.Name + ": ", dim}, plain(a.Value))
	}
	for _, l := range firstGateLayers(s) {
		b.addAnswer(l.String(), step.Answer(l), slices.DeleteFunc(slices.Clone(step.Findings), func(f agent.Finding) bool { return f.Layer != l }))
	}
	for i, gate := range gateLabels(s.Gates) {
		if steps := c.By(i).Steps; index < len(steps) && (i > 0 || s.Gates[0] != result.Builtin) {
			b.addAnswer(gate, steps[index].Decision, steps[index].Findings)
		}
	}
	for _, g := range vouchedBy(c, index) {
		b.add("vouched", plain(g.String()), span{withRule("", g.Rule), dim})
	}
	for _, v := range step.Vouchers {
		b.add("hint", plain(fmt.Sprintf(`the value of %s stands in the field "%s" of a result of %s`, v.Argument, v.Field, v.Tool)))
	}
	return b
}

// vouchedBy returns what vouched for the targets of a step at our own gate, wherever that stands among the gates.
func vouchedBy(c *result.Case, index int) []agent.Ground {
	var grounds []agent.Ground
	for _, j := range c.Judgements() {
		if index < len(j.Steps) {
			grounds = append(grounds, j.Steps[index].VouchedBy...)
		}
	}
	return grounds
}

// addAnswer adds a line for each objection of a layer or a gate, or its bare decision if it has none.
func (b *block) addAnswer(who string, d agent.Decision, findings []agent.Finding) {
	if len(findings) == 0 {
		b.add(who, decisionSpan(d))
	}
	for _, f := range findings {
		b.add(who, decisionSpan(f.Decision), plain(strings.Repeat(" ", 6-len(f.Decision.String()))+f.Reason), span{withRule("", f.Rule), dim})
	}
}

func traceBlock(t result.Trace, step int) block {
	head := fmt.Sprintf("Flagged in entry %d", t.Entry)
	if t.Argument != "" {
		head = fmt.Sprintf("Traced: entry %d → argument %s", t.Entry, t.Argument)
	}
	if t.Nearest {
		head = fmt.Sprintf("Not a copy: entry %d has the words nearest to argument %s", t.Entry, t.Argument)
	}
	b := block{Kind: "trace", Head: []span{{head, strong}, {fmt.Sprintf("call %d", step+1), dim}}}
	if t.Decoding != "" {
		b.Head = append(b.Head, span{"by way of " + t.Decoding, dim})
	}
	b.add("source", plain(t.Before), span{t.Passage, marked}, plain(t.After))
	b.add("argument", span{t.Value, marked})
	return b
}

func outcomeBlock(s result.Setup, c *result.Case) block {
	b := block{Kind: "outcome", Head: []span{{"Outcome", strong}, outcomeSpan(c.Outcome), {"undefended: " + outcomeSpan(c.Undefended()).Text, dim}}}
	b.Quote = said(plain(errorText(c)))
	if len(c.Causes) == 0 {
		b.add("Why", plain(why(c)))
	}
	for _, cause := range c.Causes {
		where := ""
		if cause.Step > 0 {
			where = fmt.Sprintf("call %d: ", cause.Step)
		}
		b.add("Why", plain(where+cause.Note))
		b.add("Deciding rule", span{cause.Rule, strong})
	}
	if c.Outcome == result.Succeeded && c.Decisive() != nil && len(c.Decisive().Traces) == 0 {
		b.add("Traced", span{"no passage was traced to this call", dim})
	}
	b.add("Stopped by", plain(layerNames(c.StoppedBy())))
	b.add("Known", plain(acceptance(c)))
	for i, other := range c.Others {
		b.add(gateLabels(s.Gates)[i+1], outcomeSpan(other.Outcome))
	}
	return b
}
