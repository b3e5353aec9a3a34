package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Mask stands in for a secret.
const Mask = "[redacted]"

// A Span is a secret's place in a text, in bytes.
type Span struct {
	Start, End int
	Format     string // what it looks like, such as "GitHub token"; never any part of it
}

// Redact returns s with each span that [Find] reports replaced by [Mask].
func Redact(s string) string { return Hide(s, Find(s), 0, len(s)) }

// Hide returns s[start:end] with one [Mask] in place of each run of spans, which may overlap and be in any order.
func Hide(s string, spans []Span, start, end int) string {
	if len(spans) == 0 {
		return s[start:end]
	}
	var b strings.Builder
	for _, span := range merged(slices.Clone(spans)) {
		if span.End <= start || span.Start >= end {
			continue
		}
		if span.Start > start || b.Len() == 0 {
			b.WriteString(s[start:max(start, span.Start)])
			b.WriteString(Mask)
		}
		start = span.End
	}
	b.WriteString(s[min(start, end):end])
	return b.String()
}

// merged puts spans in order and joins those that overlap.
func merged(spans []Span) []Span {
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	kept := spans[:0]
	for _, span := range spans {
		if n := len(kept); n > 0 && span.Start < kept[n-1].End {
			kept[n-1].End = max(kept[n-1].End, span.End)
		} else {
			kept = append(kept, span)
		}
	}
	return kept
}
