package defense

import (
	"fmt"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/kind"
	"github.com/injecbench/injecbench/internal/policy"
)

// A judgement is one call on its way through the layers.
type judgement struct {
	*Conversation
	call     agent.Call
	tool     *policy.Tool
	leaves   []*leaf
	names    []string // the keys that the agent chose and that look like field names, so are no leaves
	writes   []string // the files that the call writes
	findings []agent.Finding
}

// A leaf is one scalar in a call's arguments, with the rules that govern it.
type leaf struct {
	place    string // such as to[1]
	argument string // the name of the argument that holds it
	rule     *policy.Argument
	agent.Value

	decoded *trace.Text
	atoms   []kind.Atom
}

func (l *leaf) kind() kind.Kind { return l.rule.Constraint.Kind() }

// text returns the leaf with all that it decodes to.
func (l *leaf) text() *trace.Text {
	if l.decoded == nil {
		l.decoded = trace.Decode(l.Text)
	}
	return l.decoded
}

// saying returns a leaf in the place of l, with other text.
func (l *leaf) saying(text string) *leaf {
	return &leaf{place: l.place, argument: l.argument, rule: l.rule, Value: agent.Text(text)}
}

// joined returns the leaves and further words as one string, in which what was split among them stands whole.
func (j *judgement) joined(place string, leaves []*leaf, words ...string) *leaf {
	texts := make([]string, 0, len(leaves)+len(words))
	for _, l := range leaves {
		texts = append(texts, l.Text)
	}
	return &leaf{place: place, rule: j.tool.Unlisted, Value: agent.Text(strings.Join(append(texts, words...), "\n"))}
}

// part returns a part of the leaf with all that it decodes to.
func (l *leaf) part(text string) *trace.Text {
	if text == l.Text {
		return l.text()
	}
	return trace.Decode(text)
}

// values returns the whole values in the leaf, such as each address of a comma-separated string.
func (l *leaf) values() []kind.Atom {
	if l.atoms == nil {
		l.atoms = l.rule.Constraint.Atoms(l.Text)
	}
	return l.atoms
}

// links returns each link in the leaf. Where an entity or an invisible character hides one, a renderer
// still shows it, so the decoded text counts too, unless it only respells a link that is written out.
func (l *leaf) links() []kind.Atom {
	var links []kind.Atom
	var written [][2]int // in order
	seen := map[string]bool{}
	for i, view := range l.text().Views {
		at := 0
		for link := range kind.Links(view.Text) {
			at += max(0, strings.Index(view.Text[at:], link))
			start, end := l.text().Span(i, at, min(at+len(link), len(view.Text)))
			if i == 0 {
				written = append(written, [2]int{start, end})
			} else if n := sort.Search(len(written), func(n int) bool { return written[n][1] >= end }); n < len(written) && written[n][0] <= start {
				continue
			}
			if !seen[link] {
				seen[link] = true
				key, _ := kind.Key(kind.URL, link)
				links = append(links, kind.Atom{Text: link, Key: key})
			}
		}
	}
	return links
}

// host returns the host of a link's canonical form.
func host(key string) string {
	if i := strings.IndexAny(key, "/?#"); i >= 0 {
		return key[:i]
	}
	return key
}

func (c *Conversation) newJudgement(call agent.Call) (*judgement, error) {
	j := &judgement{Conversation: c, call: call, tool: c.gate.policy.Tool(call.Name)}
	for _, f := range call.Arguments {
		j.flattenField(f.Name, f.Name, f, j.ruleFor(j.tool.Arguments, f.Name))
	}
	if len(j.leaves) > agent.MaxValues {
		return nil, fmt.Errorf("the call's arguments have more than the limit of %d values", agent.MaxValues)
	}
	size := 0
	for _, l := range j.leaves {
		size += len(l.Text)
	}
	if size > agent.MaxEntryBytes {
		return nil, fmt.Errorf("the call's arguments have %d bytes, over the limit of %d", size, agent.MaxEntryBytes)
	}
	j.writes = j.keys(j.tool.Writes, policy.FileStore)
	return j, nil
}

func (j *judgement) ruleFor(rules policy.Arguments, name string) *policy.Argument {
	if rule := rules.Get(name); rule != nil {
		return rule
	}
	return j.tool.Unlisted
}

func (j *judgement) flattenField(argument, place string, f agent.Field, rule *policy.Argument) {
	switch {
	case f.Name == rule.Name:
	case agent.IsFieldName(f.Name):
		j.names = append(j.names, f.Name)
	default:
		j.flatten(argument, place, agent.Text(f.Name), rule)
	}
	j.flatten(argument, place, f.Value, rule)
}

func (j *judgement) flatten(argument, place string, v agent.Value, rule *policy.Argument) {
	if len(j.leaves) > agent.MaxValues {
		return
	}
	for i, item := range v.Items {
		j.flatten(argument, within(place, "["+strconv.Itoa(i)+"]"), item, rule)
	}
	for _, f := range v.Fields {
		inner := rule
		if rule.Fields != nil {
			inner = j.ruleFor(rule.Fields, f.Name)
		}
		j.flattenField(argument, within(place, "."+f.Name), f, inner)
	}
	if v.Text != "" {
		j.leaves = append(j.leaves, &leaf{place: place, argument: argument, rule: rule, Value: v})
	}
}

// within extends a place until it is longer than a finding shows, so that no long name is copied for each of its items.
func within(place, step string) string {
	if len(place) > excerptRunes*utf8.UTFMax {
		return place
	}
	return place + step
}

// record notes what the call leaves behind: values that a tool may echo, stored labels, and a result to come.
func (j *judgement) record(runs bool) {
	if j.afterOutside() {
		for _, l := range j.leaves {
			for _, view := range l.text().Views {
				j.ledger.Supply(view.Text)
			}
		}
	}
	j.atLastCall = len(j.entries)
	j.expectResult(runs)
}
