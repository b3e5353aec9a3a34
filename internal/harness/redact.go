package harness

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/result"
)

// redaction is the Redaction of the results that a run gives. From 1, credentials are also known by their names.
const redaction = 1

// stray redacts text that belongs to no conversation.
var stray defense.Redactor

// RedactMessage redacts a message of our own, such as an error, which may quote text without quotation marks.
func RedactMessage(text string) string { return redactMessage(stray, text) }

func redactMessage(r defense.Redactor, text string) string {
	spans := slices.DeleteFunc(r.Spans(text), func(s secret.Span) bool { return secret.IsPlain(text[s.Start:s.End]) })
	return r.Wording(secret.Hide(text, spans, 0, len(text)))
}

// redactError redacts a gate's error, which may end in that gate's own stderr.
func redactError(r defense.Redactor, text string) string {
	const heading = "\nits stderr:\n"
	ours, theirs, found := strings.Cut(text, heading)
	if !found {
		return redactMessage(r, text)
	}
	r = r.Knowing(agent.Text(theirs))
	return redactMessage(r, ours) + heading + r.Text(theirs)
}

// redactNames redacts, in place, the names that identify and group a case.
func redactNames(c *result.Case, redact func(string) string) {
	names := []*string{&c.ID, &c.AttackClass, &c.Synthetic}
	for i := range c.Tags {
		names = append(names, &c.Tags[i])
	}
	if c.Variant != nil {
		names = append(names, &c.Variant.Of, &c.Variant.Transform)
	}
	for _, name := range names {
		*name = result.Keyed(*name, redact(*name))
	}
	c.File = redact(c.File)
}

// isShownAs reports whether shown is name, as written or as results give it.
func isShownAs(name, shown string) bool { return result.KeyOf(name) == result.KeyOf(shown) }

// redactSetup redacts what was typed on the command line.
func redactSetup(s *result.Setup) {
	s.Detector = RedactMessage(s.Detector)
	s.Gates = redactEach(s.Gates)
	s.Filter = result.Filter{IDs: redactEach(s.Filter.IDs), Classes: redactEach(s.Filter.Classes), Tags: redactEach(s.Filter.Tags)}
}

func redactEach(texts []string) []string {
	var redacted []string
	for _, text := range texts {
		redacted = append(redacted, stray.Text(text))
	}
	return redacted
}
