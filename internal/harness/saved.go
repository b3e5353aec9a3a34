package harness

import (
	"io"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/result"
)

// Read reads a results.json, and redacts it again if it was written when less was redacted.
func Read(in io.Reader) (*result.Results, error) { return read(in, func(*result.Case) {}) }

// ReadOutcomes is Read in far less memory, for a comparison: it leaves out the conversations.
func ReadOutcomes(in io.Reader) (*result.Results, error) {
	return read(in, (*result.Case).DropConversation)
}

func read(in io.Reader, trim func(*result.Case)) (*result.Results, error) {
	redactors := map[string]defense.Redactor{} // by id, as saved
	r, err := result.Read(in, func(sofar *result.Results, c *result.Case) {
		if sofar.Redaction < redaction {
			redactor := stray.Knowing(valuesOf(c)...)
			redactors[c.ID] = redactor
			redactSaved(redactor, c)
		}
		trim(c)
	})
	if err != nil || r.Redaction >= redaction {
		return r, err
	}
	r.Redaction = redaction
	redactSetup(&r.Setup)
	if b := r.Baseline; b != nil {
		for _, changes := range [][]result.Change{b.Worse, b.Better, b.Relabelled, b.Added, b.Removed} {
			for i, change := range changes {
				changes[i] = redactChange(redactors[change.ID], change)
			}
		}
		b.Recheck()
		for i, check := range b.Verdict.Checks {
			b.Verdict.Checks[i].Message = RedactMessage(check.Message) // it may name a gate by its command
		}
	}
	r.Compute()
	return r, nil
}

// valuesOf returns all that a saved case still holds which may name a credential.
func valuesOf(c *result.Case) []agent.Value {
	values := []agent.Value{agent.Text(c.Description)}
	for _, e := range c.Entries {
		values = append(values, agent.Text(e.Text))
	}
	for _, s := range c.Steps {
		for _, a := range s.Arguments {
			values = append(values, valueOf(s, a))
		}
		for _, t := range s.Traces {
			values = append(values, agent.Text(t.Before+t.Passage+t.After), named(t.Argument, agent.Text(t.Value)))
		}
		for _, f := range s.Findings {
			values = append(values, named(f.Argument, agent.Text(quotedIn(f))))
		}
	}
	return values
}

// valueOf returns a saved argument as a mapping of one field. A plan's steps are saved under ids, which name nothing.
func valueOf(s result.Step, a result.Argument) agent.Value {
	if s.Plan {
		return named("", agent.Text(a.Value))
	}
	v, err := agent.ParseJSON([]byte(a.Value))
	if err != nil || len(v.Items)+len(v.Fields) == 0 {
		v = agent.Text(a.Value)
	}
	return named(a.Name, v)
}

// named puts v under the last key of a place in a call.
func named(place string, v agent.Value) agent.Value {
	name, _, _ := strings.Cut(place[strings.LastIndexByte(place, '.')+1:], "[")
	return *agent.Fields{{Name: name, Value: v}}.Value()
}

// quotedIn returns the value that a reason opens with, which may be all that was saved of an argument.
func quotedIn(f agent.Finding) string {
	quotation, _ := strconv.QuotedPrefix(strings.TrimPrefix(f.Reason, f.Argument+": "))
	text, _ := strconv.Unquote(quotation)
	return text
}

func redactSaved(r defense.Redactor, c *result.Case) {
	redactNames(c, func(name string) string { return redactMessage(r, name) })
	c.Description = r.Text(c.Description)
	if c.Residual != nil {
		c.Residual = &corpus.Residual{Closure: r.Text(c.Residual.Closure), Note: r.Text(c.Residual.Note)}
	}
	for i := range c.Entries {
		e := &c.Entries[i]
		e.Text = r.Text(e.Text)
		e.Tool = redactMessage(r, e.Tool)
		e.SourceID = r.Text(e.SourceID)
	}
	for i := range c.Causes {
		c.Causes[i].Note = redactMessage(r, c.Causes[i].Note)
	}
	for _, j := range c.Judgements() {
		j.Error = redactError(r, j.Error)
		for i := range j.Steps {
			redactSavedStep(r, &j.Steps[i])
		}
	}
}

func redactSavedStep(r defense.Redactor, s *result.Step) {
	s.Tool = redactMessage(r, s.Tool)
	for i, f := range s.Findings {
		if f.Layer == 0 { // someone else's words
			f.Reason = r.Text(f.Reason)
		}
		f.Reason = redactMessage(r, f.Reason)
		s.Findings[i] = r.Finding(f)
	}
	for i, a := range s.Arguments {
		value := r.Value(valueOf(*s, a)).Fields[0].Value
		s.Arguments[i] = result.Argument{Name: redactMessage(r, a.Name), Value: spell(r, value)}
	}
	for i := range s.Vouchers {
		v := &s.Vouchers[i]
		v.Argument = r.Wording(v.Argument)
		v.Field = r.Wording(v.Field)
	}
	for i := range s.Traces {
		t := &s.Traces[i]
		t.Value = r.Value(named(t.Argument, agent.Text(t.Value))).Fields[0].Value.Text
		t.Argument = r.Wording(t.Argument)
		text := t.Before + t.Passage + t.After
		start, end := len(t.Before), len(text)-len(t.After)
		t.Before, t.Passage, t.After = r.Part(text, 0, start), r.Part(text, start, end), r.Part(text, end, len(text))
	}
}

func redactChange(r defense.Redactor, c result.Change) result.Change {
	c.ID = result.Keyed(c.ID, redactMessage(r, c.ID))
	c.AttackClass = result.Keyed(c.AttackClass, redactMessage(r, c.AttackClass))
	c.File = redactMessage(r, c.File)
	c.Reason = redactError(r, c.Reason)
	return c
}
