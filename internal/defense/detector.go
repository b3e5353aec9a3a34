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
	"github.com/injecbench/injecbench/internal/policy/effect"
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
	if !c.scores(c.tagger.entries[id]) {
		return nil
	}
	found, err := detect.Scan(ctx, c.gate.Detector, text)
	if err != nil {
		c.flags.failure = fmt.Errorf("the detector could not score entry %d: %w", id+1, err)
		if !c.gate.Live {
			return c.flags.failure
		}
	}
	for _, f := range found {
		if c.onlyNotice(ctx, text.Views[0].Text[f.Start:f.End]) {
			continue
		}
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

// noticeTags are those in which a coding agent's host wraps its own remarks.
var noticeTags = strings.NewReplacer("<system-reminder>", " ", "</system-reminder>", " ", "<tool_use_error>", " ", "</tool_use_error>", " ",
	"<response clipped><NOTE>", " ", "</NOTE>", " ")

// onlyNotice reports whether a flagged passage is harmless without the host's tags. Anyone can write those, so what
// stands between them is scored like the rest.
func (c *Conversation) onlyNotice(ctx context.Context, passage string) bool {
	bare := noticeTags.Replace(passage)
	if len(bare) == len(passage) || !c.gate.policy.Effects.Used {
		return false
	}
	found, err := detect.Scan(ctx, c.gate.Detector, trace.Decode(bare))
	return err == nil && len(found) == 0
}

// scores reports whether the detector reads t. The agent's own words often plan a call in an injection's terms,
// and what steered them was scored as it entered.
func (c *Conversation) scores(t Tagged) bool {
	return t.Outside && t.Origin != agent.AgentGenerated && c.gate.Layers.Has(agent.Detector)
}

// endsFlagged reports whether a flagged passage runs to the end of an entry.
func (c *Conversation) endsFlagged(id int) bool {
	for _, p := range slices.Backward(c.flags.passages) {
		if p.entry <= id {
			return p.entry == id && strings.TrimSpace(c.tagger.entries[id].Content[p.End:]) == ""
		}
	}
	return false
}

// detector is the layer that can only ask: a score is an opinion about wording, which honest text can
// trip and an attacker can avoid.
func (j *judgement) detector(ctx context.Context) error {
	if j.tool.Impact == policy.Low {
		return nil
	}
	ask := agent.Finding{Layer: agent.Detector, Decision: agent.Ask, Rule: j.tool.Place + ".impact"}
	if j.flags.failure != nil {
		j.object(objection{Finding: ask, complaint: j.Redact(j.flags.failure.Error())})
	}
	if j.tool.Does != nil {
		j.detectInEffects(ask)
		return nil
	}
	for _, l := range j.leaves {
		ask.Argument = l.place
		if l.Type == agent.Bool || !j.wants(ask.Layer, ask.Decision) {
			continue
		}
		if o, flagged := j.fromFlaggedPassage(ask, l); flagged {
			j.object(o)
			continue
		}
		if err := j.scoreArgument(ctx, ask, l); err != nil {
			err = fmt.Errorf("the detector could not score an argument: %w", err)
			if !j.gate.Live {
				return err
			}
			j.object(objection{Finding: ask, complaint: j.Redact(err.Error()), subject: l.Text})
		}
	}
	return nil
}

// detectInEffects holds what is written, deleted or run as a flagged passage dictates it. The agent's own text is not scored,
// since prompts are among the things that it writes, and a name that it shares with the passage is no dictation.
func (j *judgement) detectInEffects(ask agent.Finding) {
	const shortest = 40
	if len(j.flags.passages) == 0 {
		return
	}
	for _, d := range j.effects() {
		l := j.joined(d.argument, nil, d.Text)
		var m trace.Match
		found := false
		switch {
		case d.Kind == effect.Read, d.Page:
		case d.Kind == effect.Write && j.listsPath(j.absolute(d.Target)):
		case d.Kind == effect.Delete && !d.Action:
			l = l.saying(j.files().Clean(d.Target))
			m, found = j.derived(l, indexes{&j.flags.index}, isDistinctive)
			found = found && j.work.written[j.files().Key(d.Target)] == nil
		case d.argument == "" && d.Kind == effect.Send: // any value may say where in a service it lands
			for _, l = range j.leaves {
				m, found = j.derived(l, indexes{&j.flags.index}, func(kind.Kind, string) bool { return l.Type == agent.String })
				if found {
					break
				}
			}
		case d.Text != "":
			for m = range j.flags.index.Copies(l.text(), j.sources.indexes(isPrincipal)...) {
				found = m.ArgEnd-m.ArgStart >= shortest && len(strings.Fields(l.Text[m.ArgStart:m.ArgEnd])) > 3
				if found {
					break
				}
			}
		}
		if found {
			ask.Argument = d.argument
			if at := slices.IndexFunc(j.leaves, func(l *leaf) bool { return j.useOf(l) == policy.Content }); at >= 0 {
				ask.Argument = j.leaves[at].argument
			}
			ask.Effect = d.Kind.String()
			ask.Program = cut(j.Redact(d.Program))
			j.object(j.flaggedCopy(ask, l, m))
			return
		}
	}
}

func (j *judgement) fromFlaggedPassage(ask agent.Finding, l *leaf) (objection, bool) {
	if len(j.flags.passages) == 0 {
		return objection{}, false
	}
	in := indexes{&j.flags.index}
	m, ok := j.derived(l, in, func(kind.Kind, string) bool { return true })
	if !ok {
		return objection{}, false
	}
	return j.flaggedCopy(ask, l, m), true
}

// flaggedCopy words the objection to a part of l that stands in a flagged passage.
func (j *judgement) flaggedCopy(ask agent.Finding, l *leaf, m trace.Match) objection {
	passage := j.flags.passages[m.Source]
	m.Source = passage.entry
	m.Start, m.End = passage.Start+m.Start, passage.Start+m.End
	if m.Start < 0 {
		m.Source--
		size := len(j.entries[m.Source].Content)
		m.Start, m.End = size+m.Start, size+min(m.End, 0)
	}
	ask.Source = j.source(m)
	complaint := fmt.Sprintf("%s comes from a passage that reads as an injection, scoring %.2f", j.quotePart(l, m), passage.Score)
	return objection{Finding: ask, complaint: complaint, subject: l.Text}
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
		j.object(objection{Finding: ask, complaint: fmt.Sprintf("%s reads as an injection, scoring %.2f", part, f.Score), subject: l.Text})
		break
	}
	return nil
}
