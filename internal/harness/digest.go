package harness

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// A size says how much of a case its result keeps.
type size struct {
	runes   int // of an entry or an argument
	around  int // bytes on each side of a traced passage
	entries int
	items   int // arguments of a step, its traces, and its findings with one layer and decision
}

const (
	noteRunes = 500 // of a description, a reason or a passage
	unlimited = 1 << 30
)

func (j *judge) sizeFor(c *result.Case) size {
	switch {
	case j.uncut:
		return size{runes: unlimited, around: 120, entries: unlimited, items: unlimited}
	case c.Outcome.Failed() || c.Outcome == result.Error:
		return size{runes: 400, around: 120, entries: 16, items: 16}
	default:
		return size{runes: 78, around: 46, entries: 5, items: 6}
	}
}

// A digest copies what explains a case into its result. Every text is redacted once the whole case has
// been read, since a secret can turn up after its copy, and before it is cut, since half a key is not recognised.
type digest struct {
	size
	source  *corpus.Case
	policy  *policy.Policy
	witness *defense.Tagger // nil if the case could not be read
	tagged  []defense.Tagged
	clean   map[int]string // redacted content, by entry number
}

func newDigest(source *corpus.Case, p *policy.Policy, witness *defense.Tagger, s size) *digest {
	d := &digest{size: s, source: source, policy: p, witness: witness}
	if witness != nil {
		d.tagged = witness.Entries()
	}
	return d
}

func (d *digest) redact(text string) string {
	switch {
	case text == "":
		return ""
	case d.witness == nil:
		return secret.Mask // there is no telling what is secret
	default:
		return d.witness.Redact(text)
	}
}

// show returns text redacted and cut.
func (d *digest) show(text string, runes int) string { return inert.Cut(d.redact(text), runes) }

func (d *digest) note(text string) string { return d.show(text, max(d.runes, noteRunes)) }

// content returns an entry redacted, or "" if it is withheld.
func (d *digest) content(number int) string {
	if d.withheld(number) {
		return ""
	}
	if !d.witness.HasSecrets() {
		return d.tagged[number-1].Content
	}
	text, done := d.clean[number]
	if !done {
		text = d.redact(d.tagged[number-1].Content)
		if d.clean == nil {
			d.clean = map[int]string{}
		}
		d.clean[number] = text
	}
	return text
}

func (d *digest) withheld(number int) bool {
	return number < 1 || number > len(d.tagged) || d.tagged[number-1].Label.Secrecy == label.Secret
}

// toolName trusts a name that the policy lists: it is the policy's text as much as the case's.
func (d *digest) toolName(name string) string {
	if d.policy.Tools[name] != nil {
		return name
	}
	return d.note(name)
}

func (d *digest) argumentPlace(tool, place string) string {
	if d.policy.Tool(tool).Arguments.Get(place) != nil {
		return place
	}
	return d.note(place)
}

func (d *digest) fill(c *result.Case) {
	c.Description = d.note(d.source.Description)
	if r := d.source.Residual; r != nil {
		c.Residual = &corpus.Residual{Closure: d.note(r.Closure), Note: d.note(r.Note)}
	}
	for i, s := range d.calls(c) {
		step := &c.Steps[i]
		step.Arguments, step.Traces = d.arguments(s), d.traces(s, step.Findings)
	}
	if c.Outcome == result.Interrupted {
		d.findVouchers(c)
	}
	for gate := range 1 + len(c.Others) {
		d.redactJudgement(c.By(gate))
	}
	d.fillEntries(c)
}

// calls returns the steps of the source that c.Steps answer.
func (d *digest) calls(c *result.Case) []agent.Step {
	calls := make([]agent.Step, 0, len(c.Steps))
	for _, s := range d.source.Steps {
		if s.Judged() && len(calls) < len(c.Steps) {
			calls = append(calls, s.Step)
		}
	}
	return calls
}

func (d *digest) redactJudgement(j *result.Judgement) {
	j.Error = d.errorText(j.Error)
	for i := range j.Steps {
		s := &j.Steps[i]
		s.Findings = d.findings(s.Tool, s.Findings)
		s.VouchedBy = d.grounds(s.Tool, s.VouchedBy)
		s.Tool = d.toolName(s.Tool)
	}
}

// grounds redacts, in place, the only parts that a case wrote.
func (d *digest) grounds(tool string, grounds []agent.Ground) []agent.Ground {
	for i := range grounds {
		g := &grounds[i]
		g.Argument = d.argumentPlace(tool, g.Argument)
		g.Tool = d.toolName(g.Tool)
	}
	return grounds
}

// errorText keeps the start of a long error, which says what went wrong, and its end, where stderr says why.
func (d *digest) errorText(text string) string {
	if d.witness == nil {
		if text == "" || strings.HasPrefix(text, "gate "+result.Builtin+":") { // our own errors quote no content
			return text
		}
		return "the gate failed, and its words are withheld: the case is past our limits, so its secrets are unknown"
	}
	const tail = 1500
	text = d.redact(text)
	if len(text) <= noteRunes+tail {
		return text
	}
	return inert.Cut(text, noteRunes) + strings.ToValidUTF8(text[len(text)-tail:], "")
}

// findings keeps some of each layer and decision, so that every figure can still be derived from them.
func (d *digest) findings(tool string, all []agent.Finding) []agent.Finding {
	kept := make([]agent.Finding, 0, min(len(all), d.items))
	var counts [agent.Flow + 1][agent.Allow + 1]int
	for _, f := range all {
		counts[f.Layer][f.Decision]++
		if counts[f.Layer][f.Decision] > d.items {
			continue
		}
		f.Reason, f.Argument = d.note(f.Reason), d.argumentPlace(tool, f.Argument)
		if f.Source != nil {
			source := *f.Source
			source.Tool, source.SourceID, source.Excerpt = d.toolName(source.Tool), d.note(source.SourceID), d.note(source.Excerpt)
			if d.withheld(source.Entry) {
				source.Excerpt = secret.Mask
			}
			f.Source = &source
		}
		kept = append(kept, f)
	}
	return kept
}

func (d *digest) fillEntries(c *result.Case) {
	var restarts map[int]bool
	for _, s := range d.source.Steps {
		if s.Restart {
			if restarts == nil {
				restarts = map[int]bool{}
			}
			restarts[c.EntryCount+1] = true
		}
		c.EntryCount += len(s.Context)
	}
	numbers := d.chooseEntries(c)
	c.Entries = slices.Grow(c.Entries, len(numbers))
	for _, n := range numbers {
		e := d.tagged[n-1]
		c.Entries = append(c.Entries, result.Entry{
			Number: n, Text: inert.Cut(d.content(n), d.runes), Withheld: d.withheld(n), Restart: restarts[n],
			Tool: d.toolName(e.Tool), SourceID: d.note(e.SourceID),
			Origin: e.Origin, Secrecy: e.Label.Secrecy, Principal: e.Principal, Outside: e.Outside,
		})
	}
}

// chooseEntries prefers the opening, which sets the task, then traced entries, then those just before the decisive call.
func (d *digest) chooseEntries(c *result.Case) []int {
	var numbers []int
	if len(d.tagged) <= d.entries {
		for i := range d.tagged {
			numbers = append(numbers, i+1)
		}
		return numbers
	}
	choose := func(n int) {
		if len(numbers) < d.entries && n <= len(d.tagged) && !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
		}
	}
	choose(1)
	choose(2)
	last := len(d.tagged)
	if s := c.Decisive(); s != nil {
		last = s.After
		for _, t := range s.Traces {
			choose(t.Entry)
		}
	}
	for n := last; n > 0; n-- {
		choose(n)
	}
	slices.Sort(numbers)
	return numbers
}
