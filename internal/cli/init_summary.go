package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/learn"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

func describeDraft(draft *starter.Draft) string {
	sample, of := draft.Sample()
	text := fmt.Sprintf("Read %s and %s with calls, all taken for honest work.\n", result.Count(draft.Len(), "tool"), result.Count(of, "conversation"))
	if of == 0 {
		text = fmt.Sprintf("Read %s and no conversation with calls.\n", result.Count(draft.Len(), "tool"))
	}
	if len(sample) < of {
		text += fmt.Sprintf("Learning from a sample of %d.\n", len(sample))
	}
	return text
}

// describeQuestion shows every subject, since a yes trusts them all.
func describeQuestion(lesson *learn.Lesson, i int) string {
	const width = 110
	q := lesson.Questions[i]
	text := fmt.Sprintf("\n%d. %s\n", i+1, q.Text)
	line := ""
	for _, s := range q.Subjects {
		subject := s.Name
		if s.Parts != nil {
			subject += " (" + strings.Join(s.Parts, ", ") + ")"
		}
		for part := range strings.SplitSeq(inert.Line(subject), ", ") {
			if line != "" && len(line)+len(part) > width {
				text += "     " + line + ",\n"
				line = ""
			}
			line = strings.TrimPrefix(line+", "+part, ", ")
		}
	}
	if line != "" {
		text += "     " + line + "\n"
	}
	text += "   " + q.Note + "\n"
	if lesson.Honest == 0 {
		return text
	}
	return text + fmt.Sprintf("   Yes %s in %d conversations, and %s of %d planted attacks.\n",
		signed(q.Clears, "clears", "adds", "interruption"), lesson.Honest, signed(q.Admits, "admits", "stops", ""), lesson.Attacks)
}

func signed(n int, more, fewer, noun string) string {
	verb := more
	if n < 0 {
		verb = fewer
		n = -n
	}
	if noun == "" {
		return fmt.Sprint(verb, " ", n)
	}
	return verb + " " + result.Count(n, noun)
}

const leftAlone = "Left as you have them. Init proposes"

func describeEdits(title string, update *learn.Update, made bool) string {
	var lines []string
	for _, c := range update.Changes {
		if c.Made == made {
			lines = append(lines, "  "+inert.Line(strings.Join(c.Place, ".")+": "+cmp.Or(c.Value, "(nothing)")))
		}
	}
	if lines == nil {
		return ""
	}
	return "\n" + title + ":\n" + strings.Join(lines, "\n") + "\n"
}

func describeWritten(file *learn.File, update *learn.Update, tools int, strict bool) string {
	path := inert.Line(file.Path)
	switch {
	case file.Exists:
		made := 0
		for _, c := range update.Changes {
			if c.Made {
				made++
			}
		}
		return describeEdits(leftAlone, update, false) + fmt.Sprintf("\nChanged %s in %s, and none that you had edited.\n", result.Count(made, "setting"), path)
	case strict:
		return fmt.Sprintf("\nWrote %s with %s. Nobody was asked, so it is strict: repeat in a terminal, or with --yes.\n", path, result.Count(tools, "tool"))
	default:
		return fmt.Sprintf("\nWrote %s with %s. Any other tool is denied.\n", path, result.Count(tools, "tool"))
	}
}

func describeEstimate(e *learn.Estimate, merged bool) string {
	if e == nil {
		return "No rates: an estimate takes conversations of two or more tasks. Repeat with logs of your agent.\n"
	}
	rate := func(r result.Rate) string {
		if !r.Defined() {
			return "n/a"
		}
		return fmt.Sprintf("%s (%s, 95%% CI %s)", r, r.Fraction(), r.Interval())
	}
	text := fmt.Sprintf("\nEstimated on %s, each judged by a policy that was learned without it", result.Count(e.Tasks, "task"))
	if merged {
		text += " (and without your edits)"
	}
	text += fmt.Sprintf(":\nBenign interrupted: %s\nPlanted attacks through, without the detector: %s\n", rate(e.Rates.Interrupted), rate(e.Rates.Defended))
	for _, kind := range e.Synthetic {
		text += fmt.Sprintf("  %s: %s\n", kind.Name, rate(kind.Rates.Defended))
	}
	if e.Rates.Defended.Defined() {
		text += "The attacks are synthetic, and spell out their targets. One that only describes a record is harder to stop.\n"
	}
	if e.Summary.Errors > 0 {
		text += fmt.Sprintf("Left out: %s that the gate could not judge.\n", result.Count(e.Summary.Errors, "case"))
	}
	return text
}
