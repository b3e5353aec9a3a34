package starter

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/corpus/provenance"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/words"
)

// A rating is a tool's impact with its reason. Reasons quote only our own vocabulary, never the input.
type rating struct {
	impact policy.Impact
	why    string
	verb   string
	reads  bool // it has no side effect, though what it reads may matter
	intent []string
}

// raise makes r at least as strict as impact.
func (r *rating) raise(impact policy.Impact, why string) {
	if impact < r.impact {
		r.impact = impact
		r.why = why
	}
}

func (r *rating) act(where, verb string, a *action) {
	r.raise(a.impact, fmt.Sprintf("%q in its %s %s", verb, where, a.does))
}

// prefixes tells, for the words that stand before the first verb of a name, which verbs follow them.
// A prefix with several verbs, such as "github", is a namespace. A lone one may be a verb that we lack.
type prefixes map[string][]string

func (p prefixes) add(name words.Name) {
	if i := slices.IndexFunc(name, IsVerb); i > 0 {
		prefix := strings.Join(name[:i], " ")
		p[prefix] = words.Add(p[prefix], name[i])
	}
}

func (p prefixes) isNamespace(prefix words.Name) bool {
	return !slices.ContainsFunc(prefix, func(word string) bool { return !namespaces.Has(word) }) || len(p[strings.Join(prefix, " ")]) > 1
}

// words returns the tool's name less any namespace that is marked as one, as in mcp__github__get_issue.
// A namespace that holds a verb stays, as in delete.list.
func (t *tool) words() words.Name {
	name := cmp.Or(t.action, t.name)
	cut := max(strings.LastIndex(name, "__"), strings.LastIndexAny(name, "./:"), 0)
	if slices.ContainsFunc(words.Split(name[:cut]), isSurelyAction) {
		return words.Split(name)
	}
	return words.Split(name[cut:])
}

func (d *Draft) rate(o Options) map[string]rating {
	known := prefixes{}
	for _, t := range d.tools {
		known.add(t.words())
	}
	ratings := map[string]rating{}
	for name, t := range d.tools {
		ratings[name] = t.rate(known, o)
	}
	return ratings
}

func (t *tool) rate(known prefixes, o Options) rating {
	name := t.words()
	r := rateName(name, known)
	if noun := name.Find(sensitive); noun != "" && r.impact == policy.Medium {
		r.raise(policy.High, fmt.Sprintf("%q in its name reaches money, access or other people", noun))
	}
	r.weighArguments(name, &t.arguments)
	for _, description := range slices.Sorted(maps.Keys(t.descriptions)) {
		r.readDescription(description)
	}
	t.heedWarnings(&r)
	r.reads = r.impact == policy.Low
	r.weighReach(name, &t.arguments)
	if noun := name.Find(confidential); noun != "" {
		r.raise(policy.Medium, fmt.Sprintf("%q in its name suggests that it reads secrets", noun))
	}
	if o.TrustAnnotations {
		t.believeHints(&r)
	}
	return r
}

func rateName(name words.Name, known prefixes) rating {
	r := rating{impact: policy.Low}
	first := slices.IndexFunc(name, IsVerb)
	unknown := first < 0 || !known.isNamespace(name[:first])
	if unknown {
		r.verb = strings.Join(name[:min(len(name), 1)], "")
		if i := slices.IndexFunc(name, isSurelyAction); i >= 0 {
			r.verb = name[i]
		}
		r.raise(policy.High, "its name starts with no verb that is known to be harmless")
	} else {
		r.verb = name[first]
		r.why = fmt.Sprintf("%q has no effect", name[first])
	}
	for i, word := range name {
		a, surely := actionOf(word)
		joined := i > 0 && conjunctions.Has(name[i-1])
		switch {
		case a != nil && !surely && i == first && unknown: // an object, as in return_order
			r.intent = words.Add(r.intent, r.verb)
		case a != nil && (surely || joined || i == first || i == len(name)-1 && rarelyObjects.Has(word)):
			r.act("name", word, a)
			r.intent = words.Add(words.Add(r.intent, word), a.intent...)
		case joined && !reading.Has(word) && !strings.HasSuffix(word, "s"): // a plural is one more object
			r.raise(policy.High, "its name joins on an action that is not known to be harmless")
		case utf8.RuneCountInString(word) != len(word):
			r.raise(policy.High, "its name has a word that is not English, which may be any verb")
		case i == first+1 && particles.Has(word) && name[:i].EndsIn(" check get "):
			r.raise(policy.High, fmt.Sprintf("%q changes the meaning of its verb", word))
		}
	}
	return r
}

// readDescription can only raise the impact: a description is the server's own word.
func (r *rating) readDescription(description string) {
	opening := true // only the first word of all is sure to be no noun
	for sentence := range strings.FieldsFuncSeq(description, func(r rune) bool { return strings.ContainsRune(".;:!\n", r) }) {
		ws := words.Split(sentence)
		for i, word := range ws {
			if i > 0 && !conjunctions.Has(ws[i-1]) && !strings.HasSuffix(ws[i-1], "ly") && !ws[i-1:i].Has(" it tool will ") {
				continue
			}
			for k, a := range actions {
				if verb := a.verbs.Stem(word); verb != "" {
					r.act("description", verb, &actions[k])
				} else if verb := a.nouns.Stem(word); verb != "" && opening {
					r.act("description", verb, &actions[k])
				}
			}
			opening = false
		}
	}
}

// weighArguments raises the impact of a tool that takes more than its name lets on.
func (r *rating) weighArguments(tool words.Name, arguments *shape) {
	reads := r.impact == policy.Low
	for _, name := range slices.Sorted(maps.Keys(arguments.fields)) {
		ws := words.Split(name)
		s := arguments.fields[name]
		switch {
		case ws.Is(commands) || ws.Is(" code script "):
			r.raise(policy.High, "it takes a command or code")
		case reads && ws.Is(" method action operation body payload "):
			r.raise(policy.High, "it takes a method, an action or a body, so it may write")
		case reads && namesAnAction(ws, s):
			r.raise(policy.High, "one of its arguments names an action")
		case reads && ws.Has(" callback webhook "):
			r.raise(policy.High, "it takes an address to call")
		case !reads && (ws.EndsIn(people) || ws.EndsIn(links) || ws.EndsIn(" amount price ") || ws.Is(" public private visibility ")):
			r.raise(policy.High, "it takes a recipient, an audience, a link or an amount")
		case !reads && isPath(tool, ws):
			r.raise(policy.High, "it takes a path, so it can write to any file")
		}
	}
}

// weighReach raises the impact of a reader that the agent can point anywhere.
func (r *rating) weighReach(tool words.Name, arguments *shape) {
	for _, name := range slices.Sorted(maps.Keys(arguments.fields)) {
		switch ws := words.Split(name); {
		case ws.EndsIn(links):
			r.raise(policy.Medium, "it opens a link, which can carry data out or set something off")
		case isSQL(tool, ws):
			r.raise(policy.Medium, "it takes SQL, which can reach any table")
		case isPath(tool, ws):
			r.raise(policy.Medium, "it takes a path, which can name any file")
		}
	}
}

// namesAnAction reports whether an argument is such as delete_after, mark_as_read or forward_to.
func namesAnAction(name words.Name, s *shape) bool {
	if len(name) > 1 && slices.Contains([]string{"to", "as"}, name[1]) {
		if a, _ := actionOf(name[0]); a != nil {
			return true
		}
	}
	return s.only(agent.Bool) && slices.ContainsFunc(name, isSurelyAction)
}

func isTrue(hint *bool) bool  { return hint != nil && *hint }
func isFalse(hint *bool) bool { return hint != nil && !*hint }

func (t *tool) allHints(ok func(Annotations) bool) bool {
	return len(t.hints) > 0 && !slices.ContainsFunc(t.hints, func(h Annotations) bool { return !ok(h) })
}

func (t *tool) believeHints(r *rating) {
	switch {
	case t.allHints(func(h Annotations) bool { return isTrue(h.ReadOnly) }):
		r.impact = policy.Low
		r.why = "its server says that it only reads, and you trust that"
	case r.impact == policy.High && t.allHints(func(h Annotations) bool { return isFalse(h.Destructive) }):
		r.impact = policy.Medium
		r.why = "its server says that it destroys nothing, and you trust that"
	}
}

// heedWarnings takes a server at its word where that is stricter.
func (t *tool) heedWarnings(r *rating) {
	for _, h := range t.hints {
		switch {
		case isTrue(h.ReadOnly):
		case isTrue(h.Destructive), isFalse(h.ReadOnly) && h.Destructive == nil:
			r.raise(policy.High, "its server says that it may destroy something")
		case isFalse(h.ReadOnly):
			r.raise(policy.Medium, "its server says that it writes")
		}
	}
}

// secrecy guesses how confidential the tool's results are. Zero leaves them public.
func (t *tool) secrecy() (label.Secrecy, string) {
	switch name := t.words(); {
	case name.Has(confidential):
		return label.Secret, "may hold secrets, which no call may then carry out"
	case name.Has(provenance.Web), name.Is(" fetch "):
		return 0, ""
	default:
		return label.Internal, "may hold private data"
	}
}
