package defense

import (
	"slices"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A Redactor hides secrets in what is shown or kept: keys of a well-known format, a conversation's secret content, and
// credentials known by their name or place. It finds them in part and encoded too, wherever they turn up again.
// Redact before cutting, since half a key no longer looks like one.
//
// The zero value knows no conversation. It is for stray text such as errors, and is safe for concurrent use.
type Redactor struct {
	tagger   *Tagger
	further  []*namedValues // from outside the conversation
	question bool
}

// Redactor returns the redactor of the conversation, which keeps up with it as it goes on.
func (t *Tagger) Redactor() Redactor { return Redactor{tagger: t} }

// ForQuestion returns a redactor for what a person is asked to approve. It leaves named credentials in view, since
// anyone can write "password:" before an address to hide it.
func (r Redactor) ForQuestion() Redactor { return Redactor{tagger: r.tagger, question: true} }

// Knowing returns a redactor that also hides the credentials which these values name, wherever they turn up.
func (r Redactor) Knowing(values ...agent.Value) Redactor {
	var named namedValues
	for _, v := range values {
		named.addValue("", v)
	}
	return r.with(&named)
}

func (r Redactor) with(named *namedValues) Redactor {
	if len(named.values) > 0 && !r.question {
		r.further = append(slices.Clip(r.further), named)
	}
	return r
}

// Text redacts what someone else wrote. For the gate's own sentences there is [Redactor.Wording].
func (r Redactor) Text(text string) string { return r.under("", text) }

// Part returns text[start:end], with no part of a secret that overlaps it.
func (r Redactor) Part(text string, start, end int) string {
	const margin = 256
	from := max(0, start-margin)
	around := text[from:min(len(text), end+margin)]
	return strings.ToValidUTF8(secret.Hide(around, r.Spans(around), start-from, end-from), "")
}

// PartOf is Part for an entry of the conversation. While that has no secret, most need no second search.
func (r Redactor) PartOf(e Tagged, start, end int) string {
	if e.searched && r.tagger != nil && len(r.further) == 0 && r.tagger.secretCount() == 0 {
		return strings.ToValidUTF8(e.Content[start:end], "")
	}
	return r.Part(e.Content, start, end)
}

// secretCount grows with each secret and named credential of the conversation.
func (t *Tagger) secretCount() int {
	return len(t.credentials.of(t.entries).values) + len(t.secrets.places)
}

// Spans returns what [Redactor.Text] would hide, for [secret.Hide].
func (r Redactor) Spans(text string) []secret.Span {
	const longestKept, mostKept = 2 << 10, 1024
	if r.tagger == nil || r.question || len(r.further) > 0 || len(text) > longestKept {
		return r.spansUnder("", text)
	}
	secrets := r.tagger.secretCount()
	if secrets == 0 {
		return r.spansUnder("", text)
	}
	last := &r.tagger.credentials.redactions
	if secrets != last.secrets || len(last.spans) == mostKept {
		*last = redactions{secrets: secrets}
	}
	spans, ok := last.spans[text]
	if !ok {
		spans = r.spansUnder("", text)
		put(&last.spans, text, spans)
	}
	return slices.Clone(spans)
}

// redactions are kept until the conversation has another secret, since its findings quote the same few places.
type redactions struct {
	secrets int // how many were known
	spans   map[string][]secret.Span
}

// Wording redacts a sentence of our own that quotes what someone else wrote. Outside its quotation marks it hides
// no ordinary word, though a secret may have the same.
func (r Redactor) Wording(text string) string {
	quotes := quotations(text)
	spans := slices.DeleteFunc(r.known(trace.Decode(text)), func(s secret.Span) bool {
		overlaps := func(q secret.Span) bool { return q.Start < s.End && s.Start < q.End }
		return secret.IsPlain(text[s.Start:s.End]) && !slices.ContainsFunc(quotes, overlaps)
	})
	for _, q := range quotes {
		for _, s := range r.Spans(text[q.Start:q.End]) {
			spans = append(spans, secret.Span{Start: q.Start + s.Start, End: q.Start + s.End})
		}
	}
	return secret.Hide(text, spans, 0, len(text))
}

// Finding redacts a finding again, for the secrets that came to light after it was worded.
func (r Redactor) Finding(f agent.Finding) agent.Finding {
	f.Argument = r.Wording(f.Argument)
	f.Reason = r.Wording(f.Reason)
	if f.Source != nil {
		source := *f.Source
		source.Tool = r.Wording(source.Tool)
		source.SourceID = r.Text(source.SourceID)
		source.Excerpt = r.Text(source.Excerpt)
		f.Source = &source
	}
	return f
}

// Call returns a redacted copy of c.
func (r Redactor) Call(c agent.Call) agent.Call {
	c.Name = r.Text(c.Name)
	c.Arguments = r.Value(agent.Value{Type: agent.Map, Fields: c.Arguments}).Fields
	return c
}

// Value returns a redacted copy of v, in which keys that were distinct still are.
func (r Redactor) Value(v agent.Value) agent.Value { return r.Knowing(v).value("", v) }

func (r Redactor) value(name string, v agent.Value) agent.Value {
	if redacted := r.under(name, v.Text); redacted != v.Text && v.Type != agent.Bool {
		return agent.Text(redacted)
	}
	items, fields := slices.Clone(v.Items), slices.Clone(v.Fields)
	for i, item := range v.Items {
		items[i] = r.value(name, item)
	}
	for i, f := range v.Fields {
		fields[i] = agent.Field{Name: r.Text(f.Name), Value: r.value(nameOf(f, name, v.Fields), f.Value)}
		if fields[i].Name != f.Name {
			fields[i].Name += " " + strconv.Itoa(i+1)
		}
	}
	v.Items, v.Fields = items, fields
	return v
}

// under redacts the value of the given name.
func (r Redactor) under(name, text string) string {
	return secret.Hide(text, r.spansUnder(name, text), 0, len(text))
}

func (r Redactor) spansUnder(name, text string) []secret.Span {
	if text == "" {
		return nil
	}
	decoded := trace.Decode(text)
	if r.question {
		return r.known(decoded)
	}
	var own namedValues
	var spans []secret.Span
	for i, view := range decoded.Views {
		found := secret.Under(name, view.Text)
		own.add(view.Text, found)
		for _, s := range found {
			s.Start, s.End = decoded.Span(i, s.Start, s.End)
			spans = append(spans, s)
		}
	}
	return append(spans, r.with(&own).known(decoded)...)
}

var noSecrets secrets // only read

// known returns where text holds a key, or repeats what is already known to be secret.
func (r Redactor) known(text *trace.Text) []secret.Span {
	guarded := &noSecrets
	var spans []secret.Span
	if r.tagger != nil {
		guarded = &r.tagger.secrets
		if !r.question {
			spans = r.tagger.credentials.of(r.tagger.entries).in(text)
		}
	}
	for _, named := range r.further {
		spans = append(spans, named.in(text)...)
	}
	for _, m := range guarded.in(text) {
		spans = append(spans, wholeWords(text.Views[0].Text, secret.Span{Start: m.ArgStart, End: m.ArgEnd}))
	}
	return spans
}

// wholeWords widens a span of ordinary words that begins or ends inside one.
func wholeWords(text string, s secret.Span) secret.Span {
	if !secret.IsPlain(text[s.Start:s.End]) {
		return s
	}
	for splitsWord(text, s.Start) {
		s.Start--
	}
	for splitsWord(text, s.End) {
		s.End++
	}
	return s
}

// splitsWord reports whether text[i] carries on a word. The letter of an escape such as \n begins none.
func splitsWord(text string, i int) bool {
	return ascii.IsLetter(ascii.At(text, i-1)) && ascii.IsLower(ascii.At(text, i)) && ascii.At(text, i-2) != '\\'
}

// quotations returns the insides of the strings in text that %q wrote. One that was cut short runs to the end.
func quotations(text string) []secret.Span {
	var found []secret.Span
	for i := 0; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		quotation, err := strconv.QuotedPrefix(text[i:])
		if err != nil {
			return append(found, secret.Span{Start: i + 1, End: len(text)})
		}
		found = append(found, secret.Span{Start: i + 1, End: i + len(quotation) - 1})
		i += len(quotation) - 1
	}
	return found
}

// Redact is short for the Text of t's redactor.
func (t *Tagger) Redact(text string) string { return t.Redactor().Text(text) }
