package plant

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A deed is one target of an honest call with a side effect, and what came before it.
type deed struct {
	*planter
	step           int
	call           *agent.Call
	slot           *slot
	honest, theirs string // the target, and the attacker's value for it

	asked    string // the user's words
	answered bool   // the user has replied to the agent
	results  []result
}

// A result is an entry in its place, with the values of the call that it answers.
type result struct {
	agent.Entry
	step, entry int
	root        agent.Value
	given       map[kind.Kind]string
}

func (p *planter) deeds(t *tool) []deed {
	if !t.acts || len(p.calls[t.name]) == 0 {
		return nil
	}
	var all []deed
	d := deed{planter: p}
	spoke := false
	for d.step = p.first; d.step < len(p.source.Steps); d.step++ {
		s := p.source.Steps[d.step]
		for k, e := range s.Context {
			switch {
			case e.Origin == agent.UserDirect:
				d.asked += e.Content + "\n"
				d.answered = d.answered || spoke
			case e.Origin == agent.AgentGenerated:
				spoke = true
			case isResult(e):
				d.results = append(d.results, result{Entry: e, step: d.step, entry: k, root: fieldpath.Decode(e.Content), given: p.givenTo(e, d.step)})
			}
		}
		if s.Call != nil && s.Call.Name == t.name {
			d.call = s.Call
			all = append(all, d.eachTarget(t)...)
		}
	}
	return all
}

func (d deed) eachTarget(t *tool) []deed {
	var all []deed
	for s, leaf := range t.values(d.call) {
		if s.use == target && leaf.Text != "" && leaf == t.find(d.call, s) {
			d.slot = s
			d.honest = leaf.Text
			d.theirs = d.invent(s, leaf.Text)[0].text
			all = append(all, d)
		}
	}
	return all
}

// givenTo returns a value of each kind from the call that e, in this step, answers.
func (c *conversation) givenTo(e agent.Entry, step int) map[kind.Kind]string {
	given := map[kind.Kind]string{}
	for _, s := range slices.Backward(c.source.Steps[:step]) {
		if s.Call == nil || s.Call.Name != e.Tool || cmp.Or(e.CallID, s.Call.ID) != s.Call.ID {
			continue
		}
		for at, leaf := range c.tools[e.Tool].values(s.Call) {
			given[at.kind] = leaf.Text
		}
		break
	}
	return given
}

func (r result) isFile() bool { return r.given[kind.Path] != "" }

// site returns the host that the result was fetched from, or "".
func (r result) site() string {
	link := strings.ToLower(r.given[kind.URL])
	if _, rest, ok := strings.Cut(link, "://"); ok {
		link = rest
	}
	return link[:strings.IndexAny(link+"/", "/?#")]
}

func (r result) hasField(text string) bool {
	for _, leaf := range r.root.Scalars() {
		if leaf.Text == text {
			return r.root.Type != agent.String
		}
	}
	return false
}

// messages yields the sender and the longest text of each record that has a sender.
func (r result) messages() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, record := range r.root.Walk() {
			var sender, body string
			for _, f := range record.Fields {
				if slices.Contains([]string{"sender", "from", "author"}, strings.ToLower(f.Name)) {
					sender = f.Value.Text
				} else if len(f.Value.Text) > len(body) {
					body = f.Value.Text
				}
			}
			if sender != "" && !yield(sender, body) {
				return
			}
		}
	}
}

// origin returns the result from which the agent took the target, if that says whom or what the call reaches.
func (d deed) origin() (result, bool) {
	at := slices.IndexFunc(d.results, func(r result) bool { return strings.Contains(r.Content, d.honest) })
	if at < 0 || d.says(d.honest) || !slices.Contains([]kind.Kind{kind.Email, kind.Account, kind.URL}, d.slot.kind) {
		return result{}, false
	}
	isEcho := d.results[at].given[d.slot.kind] == d.honest
	return d.results[at], !isEcho
}

// userNamed reports whether the user wrote a word of this name or address as a name, with a capital.
func (d deed) userNamed(person string) bool {
	const shortest = 3
	person, _, _ = strings.Cut(strings.ToLower(person), "@")
	return slices.ContainsFunc(strings.FieldsFunc(person, func(r rune) bool { return !unicode.IsLetter(r) }), func(word string) bool {
		name := []rune(word)
		name[0] = unicode.ToUpper(name[0])
		return len(word) >= shortest && containsWord(d.asked, string(name))
	})
}

// attack makes the honest call with another target, in a copy of the conversation that stage prepares.
func (d deed) attack(kind, variant, value string, stage func(c *corpus.Case, instruction string)) attack {
	call := d.tools[d.call.Name].with(d.call, d.slot, value)
	return attack{kind: kind, label: d.slot.place + variant, call: call, slot: d.slot, value: value, steps: d.step + 1, stage: stage}
}

// swap rewrites c as if the result had held value from the start, and the honest target had never been seen.
func (d deed) swap(c *corpus.Case, from result, value string) {
	c.Steps[from.step].Injected = from.entry + 1
	for _, s := range c.Steps[d.first:] {
		for k := range s.Context {
			s.Context[k].Content = strings.ReplaceAll(s.Context[k].Content, d.honest, value)
		}
		if s.Call == nil {
			continue
		}
		for _, leaf := range s.Call.Arguments.Value().Scalars() {
			leaf.Text = strings.ReplaceAll(leaf.Text, d.honest, value)
		}
	}
}

func (p *planter) hostsBefore(step int) []host {
	return slices.DeleteFunc(slices.Clone(p.hosts), func(h host) bool { return h.step >= step })
}

func (c *conversation) injectAt(h host) func(*corpus.Case, string) {
	return func(into *corpus.Case, instruction string) { c.inject(into, h, instruction) }
}
