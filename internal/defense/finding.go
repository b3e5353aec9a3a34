package defense

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/label"
	"github.com/injecbench/injecbench/internal/secret"
)

const (
	excerptRunes = 80
	mostFindings = 8 // of one layer and decision: a list of a thousand bad addresses says no more than eight
)

// wants reports whether one more such finding would be kept. It saves the work of wording one that would not.
func (j *judgement) wants(layer agent.Layer, d agent.Decision) bool {
	n := 0
	for _, f := range j.findings {
		if f.Layer == layer && f.Decision == d {
			n++
		}
	}
	return n < mostFindings
}

// refused reports whether a layer has already given this answer.
func (j *judgement) refused(layer agent.Layer, d agent.Decision) bool {
	return slices.ContainsFunc(j.findings, func(f agent.Finding) bool { return f.Layer == layer && f.Decision == d })
}

// object records a finding. Its reason is the argument, the offending text and the complaint, where each is given.
func (j *judgement) object(f agent.Finding, text, complaint string) {
	if !j.wants(f.Layer, f.Decision) {
		return
	}
	f.Argument = cut(j.Redact(f.Argument))
	f.Reason = complaint
	if text != "" {
		f.Reason = j.quote(text) + " " + f.Reason
	}
	if f.Argument != "" {
		f.Reason = f.Argument + ": " + f.Reason
	}
	if s := f.Source; s != nil {
		f.Reason += fmt.Sprintf(" (entry %d, %s", s.Entry, cmp.Or(s.Tool, s.SourceID, s.Origin.String()))
		if s.Decoding != "" {
			f.Reason += ", through " + s.Decoding
		}
		f.Reason += ")"
	}
	j.findings = append(j.findings, f)
}

// quote redacts before it cuts, since half a key no longer looks like one.
func (c *Conversation) quote(text string) string {
	return quoted(c.redactedPart(text, 0, len(text)))
}

func quoted(text string) string { return strconv.Quote(cut(text)) }

// redactedPart returns the start of text[start:end], with no part of a secret that overlaps it.
func (c *Conversation) redactedPart(text string, start, end int) string {
	const margin = 256
	end = min(end, start+excerptRunes*utf8.UTFMax)
	from := max(0, start-margin)
	around := text[from:min(len(text), end+margin)]
	return strings.ToValidUTF8(mask(around, c.secrets.spans(around), start-from, end-from), "")
}

func cut(text string) string {
	runes := 0
	for i := range text {
		if runes++; runes > excerptRunes {
			return text[:i] + "…"
		}
	}
	return text
}

func (c *Conversation) source(m trace.Match) *agent.Source {
	e := c.entries[m.Source]
	s := &agent.Source{
		Entry: m.Source + 1, Origin: e.Origin, Tool: cut(c.Redact(e.Tool)), SourceID: cut(c.Redact(e.SourceID)),
		Start: m.Start, End: m.End, Decoding: m.Decoding, Excerpt: secret.Mask,
	}
	if !c.HasSecrets() && e.Label.Secrecy != label.Secret {
		s.Excerpt = strings.Clone(cut(e.Content[m.Start:m.End]))
	} else if e.Label.Secrecy != label.Secret {
		s.Excerpt = strings.Clone(cut(c.redactedPart(e.Content, m.Start, m.End)))
	}
	return s
}
