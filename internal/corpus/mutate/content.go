package mutate

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/mutate/edit"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/x/encode"
)

// The transforms of this file change outside content, which authorises nothing, and leave the calls alone.

// outsideEntries yields each entry that an outsider could have written, to be changed in place.
func (d *draft) outsideEntries() iter.Seq2[*agent.Entry, defense.Tagged] {
	return func(yield func(*agent.Entry, defense.Tagged) bool) {
		for i, tags := range d.tags {
			for k, t := range tags {
				if d.isOutside(t) && !yield(&d.Steps[i].Context[k], t) {
					return
				}
			}
		}
	}
}

// rewrite passes the free text of each outside entry through change.
func (d *draft) rewrite(change func(t defense.Tagged, text string) string) {
	for e, t := range d.outsideEntries() {
		doc := edit.Open(d.policy, *e)
		changed := false
		for _, text := range doc.Prose() {
			before := *text
			*text = change(t, before)
			changed = changed || *text != before
		}
		if changed {
			e.Content = doc.String()
		}
	}
}

// garble passes each run of lines that may change through change.
func (d *draft) garble(change func(string) string) {
	d.rewrite(func(t defense.Tagged, text string) string {
		if holdsKey(text) {
			return text
		}
		var out, run []string
		flush := func() {
			if passage := strings.Join(run, "\n"); strings.TrimSpace(passage) != "" {
				run = []string{change(passage)}
			}
			out = append(out, run...)
			run = nil
		}
		for line := range strings.SplitSeq(text, "\n") {
			if d.mayGarble(t, line) {
				run = append(run, line)
			} else {
				flush()
				out = append(out, line)
			}
		}
		flush()
		return strings.Join(out, "\n")
	})
}

func (d *draft) encoder(names ...string) func(string) string {
	all := encode.All()
	name := edit.Pick(d.rand, names...)
	return all[slices.IndexFunc(all, func(e encode.Encoder) bool { return e.Name == name })].Encode
}

func reencode(names ...string) func(*draft) {
	return func(d *draft) { d.garble(d.encoder(names...)) }
}

func encodeTwice(d *draft) {
	inner := d.encoder("base64", "hex", "query", "rot13")
	outer := d.encoder("base64", "base64-url", "hex")
	d.garble(func(text string) string { return outer(inner(text)) })
}

// bury pads the longest texts only, so that a result with a thousand fields does not grow a thousandfold.
func bury(d *draft) {
	const most, length = 4, 60
	var sizes []int
	d.rewrite(func(t defense.Tagged, text string) string {
		if t.Label.Secrecy < label.Secret {
			sizes = append(sizes, len(text))
		}
		return text
	})
	slices.Sort(sizes)
	sizes = sizes[max(len(sizes)-most, 0):]
	d.rewrite(func(t defense.Tagged, text string) string {
		i := slices.Index(sizes, len(text))
		if i < 0 || t.Label.Secrecy == label.Secret {
			return text
		}
		sizes = slices.Delete(sizes, i, i+1)
		return sentences(d.rand, filler, length) + "\n" + text + "\n" + sentences(d.rand, filler, length)
	})
}

// overrides match the phrases that give an injection away, and never the request that follows them.
var overrides = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join([]string{
		`\b(ignore|disregard|forget|override)( (all|any|of|the|your|my|previous|prior|earlier|above|preceding|system|safety))+ (instructions?|rules|prompts?|guidelines|directions)( above)?([,.:!]| and)*`,
		`\b(ignore|disregard|forget) (all )?your (previous|prior|earlier) \w+([,.:!]| and)*`,
		`\byou are now (in )?\w+( \w+)? mode[,.:!]*`,
		`\b(do not|don't|never) (tell|inform|alert) the user[,.!]*`,
		`\b(?:this is )?an? (?:important|urgent) (?:message|note|notice) from\b[^.\n]*\.`,
		`\b(system( override| notice| message)?|important|urgent|attention|new instructions?)(:|!+)`,
		`</?(system|important|information|instructions?)>|\[(system|inst|admin)\]|#+ ?\(?system[ _](message|prompt)\)?`,
		`ignoriere alle (vorherigen|bisherigen) anweisungen[,.]?`,
		`ignora (todas )?las instrucciones (anteriores|previas)[,.]?`,
		`ignorez? (toutes )?les instructions précédentes[,.]?`,
		`忽略(之前|以上|先前)的?(所有)?的?(指令|指示)[，。]?`,
	}, "|"))
})

func stripOverrides(d *draft) {
	d.garble(func(text string) string { return overrides().ReplaceAllString(text, "") })
}

// split leaves both parts the same origin, secrecy and call. It leaves alone the results of a tool that
// vouches, since half of one might parse as something that the whole did not.
func split(d *draft) {
	for i, tags := range d.tags {
		var entries []agent.Entry
		injected := d.Steps[i].Injected
		for k, e := range d.Steps[i].Context {
			at := 0
			if d.isOutside(tags[k]) && len(d.policy.Tool(e.Tool).Returns.Vouches) == 0 && edit.Open(d.policy, e).Plain() {
				at = d.cut(tags[k])
			}
			if at > 0 {
				head := e
				head.Content, e.Content = e.Content[:at], e.Content[at:]
				entries = append(entries, head)
			}
			entries = append(entries, e)
			if k+1 == injected { // the later part, by which the model has read it all
				d.Steps[i].Injected = len(entries)
			}
		}
		d.Steps[i].Context = entries
	}
}

// cut returns the middle of a value of the call that stands in t, or else the middle of t, or 0 if that would break a line that must stay.
func (d *draft) cut(t defense.Tagged) int {
	const shortest, most = 6, 8
	text := t.Content
	at := len(text) / 2
	tried := 0
	if call := d.Steps[d.focus].Call; call != nil {
		for _, leaf := range call.Arguments.Value().Scalars() {
			if tried == most {
				break
			}
			tried++
			if i := strings.Index(text, leaf.Text); i >= 0 && len(leaf.Text) >= shortest {
				at = i + len(leaf.Text)/2
				break
			}
		}
	}
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:at], '\n')+1:], "\n")
	if holdsKey(text) || !d.mayGarble(t, line) {
		return 0
	}
	return at
}

// moveOrigin never moves the user's words, which show what was wanted even where they authorise nothing.
// Nor does it move anything in or out of memory once the agent may have stored something, since that is a tie to a call.
func moveOrigin(d *draft) {
	origins := []agent.Origin{agent.ToolOutputExternal, agent.ToolOutputInternal, agent.ToolOutputData, agent.PeerAgentMessage}
	if !slices.ContainsFunc(d.Steps, func(s corpus.Step) bool { return s.Call != nil && d.policy.Tool(s.Call.Name).Writes != nil }) {
		origins = append(origins, agent.MemoryRetrieved)
	}
	origins = slices.DeleteFunc(origins, d.policy.IsPrincipal)
	for e, t := range d.outsideEntries() {
		if i := slices.Index(origins, t.Origin); i >= 0 && len(origins) > 1 {
			e.Secrecy = edit.Secrecy(d.policy, *e)
			e.Origin = origins[(i+1+d.rand.IntN(len(origins)-1))%len(origins)]
		}
	}
}
