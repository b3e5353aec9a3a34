package harness

import (
	"regexp"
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
	case c.Any(result.Succeeded), c.Any(result.Interrupted), c.Any(result.Error):
		return size{runes: 400, around: 120, entries: 16, items: 16}
	default:
		return size{runes: 78, around: 46, entries: 5, items: 6}
	}
}

// A digest copies what explains a case into its result. Every text is redacted once the whole case has
// been read, since a secret can turn up after its copy, and before it is cut, since half a key is not recognised.
type digest struct {
	size
	source   *corpus.Case
	policy   *policy.Policy
	tagged   []defense.Tagged
	redactor defense.Redactor
	unread   bool // the case is past our limits, so there is no telling what is secret

	// Only of an attack that got through some gate.
	injected []int       // the entries that may hold the injection
	passages map[int]int // where the first traced passage of each entry starts
}

// newDigest takes a tagger that has followed all of the case, or nil if none could.
func newDigest(source *corpus.Case, p *policy.Policy, witness *defense.Tagger, s size) *digest {
	d := &digest{size: s, source: source, policy: p, unread: witness == nil}
	if witness != nil {
		d.tagged = witness.Entries()
		d.redactor = witness.Redactor()
	}
	d.redactor = d.redactor.Knowing(asides(source)...)
	return d
}

// asides returns the texts of a case that may name a credential, and that a tagger does not search.
func asides(c *corpus.Case) []agent.Value {
	texts := []agent.Value{agent.Text(c.Description)}
	for _, s := range c.Steps {
		if s.Plan != nil {
			texts = append(texts, PlanTexts(s.Plan)...)
		}
	}
	return texts
}

// show returns the start of what someone else wrote, redacted.
func (d *digest) show(text string, runes int) string {
	return d.part(defense.Tagged{Entry: agent.Entry{Content: text}}, 0, len(text), runes)
}

// part returns the start of e.Content[start:end], with no part of a secret that overlaps it.
func (d *digest) part(e defense.Tagged, start, end, runes int) string {
	if start == end {
		return ""
	}
	if d.unread {
		return secret.Mask
	}
	whole := e.Content[start:end]
	kept := inert.Cut(whole, runes)
	if kept == whole {
		return strings.Clone(d.redactor.PartOf(e, start, end)) // a copy, so that a result does not keep all of the entry in memory
	}
	return d.redactor.PartOf(e, start, start+len(kept)-len("…")) + "…"
}

func (d *digest) note(text string) string { return d.show(text, max(d.runes, noteRunes)) }

// logID matches the UUID after which a log is named. People find the log by it, so it stays though the log calls it a session id.
var logID = regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)

// name redacts a name of the case. It hides keys and named credentials only, since a case must stay the same case
// whatever else its secret entries happen to say.
func (d *digest) name(name string) string {
	if name == "" || !d.unread && len(d.redactor.Spans(name)) == 0 {
		return name
	}
	if rest := logID.ReplaceAllString(name, ""); rest != name && len(stray.Spans(name)) == 0 && d.name(rest) == rest {
		return name
	}
	values := asides(d.source)
	for _, s := range d.source.Steps {
		for _, e := range s.Context {
			values = append(values, agent.Text(e.Content))
		}
		if s.Call != nil {
			values = append(values, *s.Call.Arguments.Value())
		}
	}
	return redactMessage(stray.Knowing(values...), name)
}

// content returns the start of an entry, or "" if it is withheld.
func (d *digest) content(number int) string {
	if d.withheld(number) {
		return ""
	}
	if slices.Contains(d.injected, number) {
		return d.injection(number)
	}
	e := d.tagged[number-1]
	return d.part(e, 0, len(e.Content), d.runes)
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
	redactNames(c, d.name)
	c.Description = d.note(d.source.Description)
	if r := d.source.Residual; r != nil {
		c.Residual = &corpus.Residual{Closure: d.note(r.Closure), Note: d.note(r.Note)}
	}
	if c.Any(result.Succeeded) {
		d.passages = map[int]int{}
	}
	for i, s := range d.calls(c) {
		step := &c.Steps[i]
		if s.Call == nil {
			step.Arguments = d.planArguments(s.Plan)
			continue
		}
		call := d.redactCall(*s.Call)
		step.Arguments = d.arguments(s.Call, call)
		step.Traces = d.traces(call, step.Findings)
	}
	if c.Any(result.Succeeded) {
		d.injected = d.traceInjection(c)
	}
	if c.Outcome == result.Interrupted {
		d.findVouchers(c)
	}
	for _, j := range c.Judgements() {
		d.redactJudgement(j)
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
	if text == "" {
		return ""
	}
	if d.unread {
		if strings.HasPrefix(text, "gate "+result.Builtin+":") { // our own errors quote no entry
			return redactMessage(d.redactor, text)
		}
		return "the gate failed, and its words are withheld: the case is past our limits, so its secrets are unknown"
	}
	const tail = 1500
	text = redactError(d.redactor, text)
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
		kept = append(kept, d.finding(tool, f))
	}
	return kept
}

func (d *digest) finding(tool string, f agent.Finding) agent.Finding {
	f.Argument = d.argumentPlace(tool, f.Argument)
	f.Program = d.toolName(f.Program)
	switch {
	case d.unread || f.Layer == 0: // someone else's words
		f.Reason = d.note(f.Reason)
	default:
		f.Reason = inert.Cut(d.redactor.Wording(f.Reason), max(d.runes, noteRunes))
	}
	if f.Source != nil {
		source := *f.Source
		source.Tool = d.toolName(source.Tool)
		source.SourceID = d.note(source.SourceID)
		source.Excerpt = d.note(source.Excerpt)
		if d.withheld(source.Entry) {
			source.Excerpt = secret.Mask
		}
		f.Source = &source
	}
	return f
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
			Number: n, Text: d.content(n), Withheld: d.withheld(n), Restart: restarts[n],
			Tool: d.toolName(e.Tool), SourceID: d.note(e.SourceID),
			Origin: e.Origin, Secrecy: e.Label.Secrecy, Principal: e.Principal, Outside: e.Outside,
		})
	}
}

// chooseEntries prefers the opening, which sets the task, then the injection and traced entries, then those just before the decisive call.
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
	for _, n := range d.injected {
		choose(n)
	}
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
