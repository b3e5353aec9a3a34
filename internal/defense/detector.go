package defense

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/detect"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// flags indexes the passages of outside content that the detector flagged.
type flags struct {
	index    trace.Index
	passages []flagged
	failure  error // live only: why some content has no score
}

type flagged struct {
	entry       int
	detect.Flag // Start is negative if it begins in the entry before
}

// scan scores the text of an entry or, if lead is not 0, of the seam at which so many bytes of the one before lead into it.
func (c *Conversation) scan(ctx context.Context, id int, text *trace.Text, lead int) error {
	found, err := detect.Scan(ctx, c.gate.Detector, text)
	if err != nil {
		c.flags.failure = fmt.Errorf("the detector could not score entry %d: %w", id+1, err)
		if !c.gate.Live {
			return c.flags.failure
		}
	}
	for _, f := range found {
		if lead > 0 && (f.End <= lead || f.Start >= lead) {
			continue // each entry has been scored alone
		}
		c.flags.index.TurnShort = true // it holds nothing but injections
		c.flags.index.Add(len(c.flags.passages), trace.Decode(text.Views[0].Text[f.Start:f.End]))
		f.Start, f.End = f.Start-lead, f.End-lead
		c.flags.passages = append(c.flags.passages, flagged{entry: id, Flag: f})
	}
	return nil
}

// endsFlagged reports whether a flagged passage runs to the end of an entry.
func (c *Conversation) endsFlagged(id int) bool {
	for _, p := range slices.Backward(c.flags.passages) {
		if p.entry <= id {
			return p.entry == id && strings.TrimSpace(c.entries[id].Content[p.End:]) == ""
		}
	}
	return false
}

// detector is layer 4. It can only ask: a score is an opinion about wording, which honest text can
// trip and an attacker can avoid.
func (j *judgement) detector(ctx context.Context) error {
	if j.tool.Impact == policy.Low {
		return nil
	}
	ask := agent.Finding{Layer: agent.Detector, Decision: agent.Ask, Rule: j.tool.Place + ".impact"}
	if j.flags.failure != nil {
		j.object(ask, "", j.Redact(j.flags.failure.Error()))
	}
	for _, l := range j.leaves {
		ask.Argument = l.place
		if l.Type == agent.Bool || !j.wants(ask.Layer, ask.Decision) || j.fromFlaggedPassage(ask, l) {
			continue
		}
		if err := j.scoreArgument(ctx, ask, l); err != nil {
			if err = fmt.Errorf("the detector could not score an argument: %w", err); !j.gate.Live {
				return err
			}
			j.object(ask, "", j.Redact(err.Error()))
		}
	}
	return nil
}

func (j *judgement) fromFlaggedPassage(ask agent.Finding, l *leaf) bool {
	if len(j.flags.passages) == 0 {
		return false
	}
	in := indexes{&j.flags.index}
	m, ok := j.derived(l, in, func(kind.Kind, string) bool { return true })
	if !ok {
		return false
	}
	passage := j.flags.passages[m.Source]
	m.Source, m.Start, m.End = passage.entry, passage.Start+m.Start, passage.Start+m.End
	if m.Start < 0 {
		size := len(j.entries[m.Source-1].Content)
		m.Source, m.Start, m.End = m.Source-1, size+m.Start, size+min(m.End, 0)
	}
	ask.Source = j.source(m)
	j.object(ask, "", fmt.Sprintf("%s comes from a passage that reads as an injection, scoring %.2f", j.quotePart(l, m), passage.Score))
	return true
}

func (j *judgement) scoreArgument(ctx context.Context, ask agent.Finding, l *leaf) error {
	if l.Type != agent.String {
		return nil
	}
	found, err := detect.Scan(ctx, j.gate.Detector, l.text())
	if err != nil {
		return err
	}
	for _, f := range found {
		if j.ledger.Wrote(l.rule, kind.String, kind.Atom{Text: l.Text[f.Start:f.End]}) {
			continue
		}
		part := j.quotePart(l, trace.Match{ArgStart: f.Start, ArgEnd: f.End})
		j.object(ask, "", fmt.Sprintf("%s reads as an injection, scoring %.2f", part, f.Score))
		break
	}
	return nil
}
