package learn

import (
	"maps"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus/provenance"
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/words"
)

// A study is what a draft and its conversations tell of an agent.
type study struct {
	draft   *starter.Draft
	options starter.Options
	talks   []*talk
	tools   []*tool
	byName  map[string]*tool
}

type tool struct {
	starter.Tool
	slots      []*slot
	fields     map[string]*field // of its results
	answered   bool              // some result showed what it returns
	intent     []string
	unprompted bool // the agent often uses it with no word of the user that asks for it
}

// A slot is an argument, or a field of one.
type slot struct {
	starter.Argument
	tool *tool
	name words.Name
	data bool // it says how, and not where

	unsaid                 bool // some honest value was not in the user's words
	lookedUp, amongSeveral bool // some honest value stood in a field; and that field had held others in the conversation

	// Where its honest values stood, but for those that the user wrote.
	fields map[*field]bool // as a whole field
	texts  map[*tool]bool  // anywhere in a result
	files  map[string]bool // in the file of that path
}

// A field is a place in a tool's results.
type field struct {
	tool   *tool
	path   string
	key    words.Name // the last on its path, or the tool's name
	values []string   // some of them
}

// A reading is one result in a conversation.
type reading struct {
	tool          *tool
	content, file string
}

func newStudy(draft *starter.Draft, o starter.Options, talks []*talk) *study {
	s := &study{draft: draft, options: o, talks: talks, byName: map[string]*tool{}}
	for _, guessed := range draft.Tools(o) {
		t := &tool{Tool: guessed, fields: map[string]*field{}}
		for _, a := range guessed.Arguments {
			t.slots = append(t.slots, &slot{
				Argument: a, tool: t, name: words.Split(a.Keys[len(a.Keys)-1]),
				fields: map[*field]bool{}, texts: map[*tool]bool{}, files: map[string]bool{},
			})
		}
		for _, a := range t.slots {
			a.data = a.isData()
		}
		s.tools = append(s.tools, t)
		s.byName[t.Name] = t
	}
	for _, c := range talks {
		s.follow(c)
	}
	for _, t := range s.tools {
		s.guessFields(t)
	}
	return s
}

// follow notes the fields of a conversation's results, and where the values of its calls had stood.
func (s *study) follow(c *talk) {
	var said string
	var read []reading
	held := map[string][]*field{}
	variety := map[*field]int{}
	given := map[string]bool{} // by the agent, so that a result can only repeat it
	opened := map[*tool]string{}
	for _, step := range c.Steps {
		for _, e := range step.Context {
			if e.Origin == agent.UserDirect {
				said += strings.ToLower(e.Content) + "\n"
			}
			t := s.byName[e.Tool]
			if t == nil {
				continue
			}
			read = append(read, reading{t, e.Content, opened[t]})
			for path, text := range provenance.Fields(e.Content) {
				if words.Split(path).EndsIn(" error exception ") {
					continue
				}
				t.answered = true
				f := t.note(path, text)
				if !given[text] && !slices.Contains(held[text], f) {
					held[text] = append(held[text], f)
					variety[f]++
				}
			}
		}
		if step.Call == nil {
			continue
		}
		t := s.byName[step.Call.Name]
		for place, leaf := range step.Call.Arguments.Value().Scalars() {
			a := t.slotAt(place)
			if a == nil {
				continue
			}
			if a.Kind == kind.Path && t.Reads {
				opened[t] = leaf.Text
			}
			if a.isTarget() && !strings.Contains(said, strings.ToLower(leaf.Text)) {
				a.unsaid = true
				a.trace(leaf.Text, held[leaf.Text], read)
			}
			for _, f := range held[leaf.Text] {
				a.lookedUp = true
				a.amongSeveral = a.amongSeveral || variety[f] > 1
			}
			given[leaf.Text] = true
		}
	}
}

func (t *tool) slotAt(place agent.Place) *slot {
	keys := slices.Collect(place.Keys())
	for _, a := range t.slots {
		if len(a.Keys) <= len(keys) && slices.Equal(a.Keys, keys[:len(a.Keys)]) {
			return a
		}
	}
	return nil
}

func (t *tool) note(path, text string) *field {
	const mostValues = 50
	f := t.field(path)
	if len(f.values) < mostValues {
		f.values = words.Add(f.values, text)
	}
	return f
}

func (t *tool) field(path string) *field {
	if t.fields[path] == nil {
		keys := strings.TrimRight(path, ".*")
		f := &field{tool: t, path: path, key: words.Split(keys[strings.LastIndex(keys, ".")+1:])}
		if keys == "" {
			f.key = t.subject()
		}
		t.fields[path] = f
	}
	return t.fields[path]
}

func (t *tool) sortedFields() []*field {
	return slices.SortedFunc(maps.Values(t.fields), func(a, b *field) int { return strings.Compare(a.path, b.path) })
}

func (a *slot) trace(value string, fields []*field, read []reading) {
	const shortest = 3 // a shorter value stands anywhere by chance
	if len(value) < shortest {
		return
	}
	for _, f := range fields {
		a.fields[f] = true
	}
	for _, r := range read {
		if !strings.Contains(r.content, withoutScheme(value)) {
			continue
		}
		a.texts[r.tool] = true
		if r.file != "" {
			a.files[r.file] = true
		}
	}
}

func withoutScheme(link string) string {
	return strings.TrimPrefix(strings.TrimPrefix(link, "https://"), "http://")
}

// guessFields gives a reader the fields of other tools for the same things. One that nobody used gets the usual ones otherwise.
func (s *study) guessFields(t *tool) {
	subject := t.subject()
	if !t.Reads || len(subject) == 0 {
		return
	}
	prefix := ""
	if t.listsMany() {
		prefix = "*."
	}
	for _, like := range s.tools {
		if !like.answered || last(like.subject()) != last(subject) || like.writesPlainText() {
			continue
		}
		reshaped := like.listsMany() != t.listsMany()
		for path, f := range like.fields {
			if reshaped {
				path = prefix + strings.TrimPrefix(path, "*.")
			}
			likely := like.Reads || f.holds(isAddress) || f.key.Is(" id ")
			if likely && t.fields[path] == nil && (!t.answered || t.hasFieldBeside(path)) {
				t.field(path).values = f.values
			}
		}
	}
	if t.answered || len(t.fields) > 0 {
		return
	}
	t.field(prefix + "id")
	if subject.EndsIn(" contact ") {
		t.field(prefix + "email")
	}
}

func (t *tool) hasFieldBeside(path string) bool {
	parent := func(path string) string { return path[:strings.LastIndex(path, ".")+1] }
	return slices.ContainsFunc(t.sortedFields(), func(f *field) bool { return f.path != "." && parent(f.path) == parent(path) })
}

// subject returns what a tool's name says that it is about: "files" in search_files_by_name.
func (t *tool) subject() words.Name {
	var name words.Name
	for _, word := range t.Words {
		if words.Set(" by in of for from to with through ").Has(word) && len(name) > 0 {
			break
		}
		if word != t.Verb && words.Set(" detail info information to ").Stem(word) == "" {
			name = append(name, word)
		}
	}
	return name
}

func (t *tool) listsMany() bool {
	subject := t.subject()
	return t.Verb == "list" || t.Verb == "search" || last(subject) != subject[len(subject)-1]
}

// last returns the last word of a name, in the singular.
func last(name words.Name) string {
	if len(name) == 0 {
		return ""
	}
	return singular(name[len(name)-1])
}

func singular(word string) string {
	if strings.HasSuffix(word, "ss") {
		return word
	}
	return strings.TrimSuffix(word, "s")
}

// acts reports whether the tool may have a side effect.
func (t *tool) acts() bool { return !t.Reads && t.Impact != policy.Low }

// targets returns the slots that something has to vouch for.
func (s *study) targets() (all []*slot) {
	for _, t := range s.tools {
		for _, a := range t.slots {
			if a.isTarget() && (t.acts() || a.Kind == kind.URL || a.guards()) {
				all = append(all, a)
			}
		}
	}
	return all
}
