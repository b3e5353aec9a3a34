package starter

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus/provenance"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/words"
)

// A source is a field of a tool's result in which a value stood before any call used it.
type source struct {
	tool, field string
	short       bool // the value could have stood there by chance
}

// sources give, for each argument value of one conversation, where it first stood.
type sources map[string][]source

// A Conversation is one that a draft can observe.
type Conversation struct {
	Steps   []agent.Step
	sources sources
	hash    uint64
	bytes   int
}

// FindSources searches the parsed results of a conversation for the values of its later calls.
// A result that only repeats what a call was given is no source.
func FindSources(steps []agent.Step) *Conversation {
	const shortest = 4
	found := sources{}
	sought := provenance.Values(steps)
	for value, s := range provenance.Find(steps, sought, provenance.AsWritten) {
		delete(sought, value)
		if !s.Echo {
			found[value] = append(found[value], source{s.Tool, s.Field, len(value) < shortest})
		}
	}
	c := &Conversation{Steps: steps, sources: found}
	c.hash, c.bytes = measure(steps)
	return c
}

// offers holds, by tool and field, the targets whose values stood there.
type offers map[string]map[string][]string

// gather adds the sources of the targets among the members of parent, which is at place in a call.
func (o offers) gather(tool words.Name, place string, parent *shape) {
	for name, s := range parent.fields {
		if s.isRecord() {
			o.gather(tool, place+"."+name, s)
			continue
		}
		spec, _ := guessKind(tool, words.Split(name), s)
		if role, _ := guessRole(tool, words.Split(name), s, spec.Kind); role != policy.Target || spec.Kind == kind.Shell {
			continue
		}
		for from := range s.sources {
			if from.suits(words.Split(name)) {
				if o[from.tool] == nil {
					o[from.tool] = map[string][]string{}
				}
				o[from.tool][from.field] = words.Add(o[from.tool][from.field], place+"."+name)
			}
		}
	}
}

// suits leaves out what is plainly anyone's words, and a short value in a field of another name.
func (s source) suits(argument words.Name) bool {
	key := words.Split(s.field[strings.LastIndex(s.field, ".")+1:])
	if s.field == "." || provenance.AuthorOf(s.tool, s.field) == provenance.Outsider {
		return false
	}
	return !s.short || len(key) > 0 && len(argument) > 0 && key[len(key)-1] == argument[len(argument)-1]
}

// comment offers a tool's fields as a "vouches" line. Every name in it is input, so it is quoted.
func (o offers) comment(tool string) string {
	if len(o[tool]) == 0 {
		return ""
	}
	lines := []string{"Targets were taken from these fields. Keep those that no outsider can write, and uncomment the last line."}
	var quoted []string
	for _, field := range slices.Sorted(maps.Keys(o[tool])) {
		targets := o[tool][field]
		line := fmt.Sprintf("  %q held %.100q", field, slices.Min(targets))
		if len(targets) > 1 {
			line += fmt.Sprintf(" and %d more", len(targets)-1)
		}
		lines = append(lines, line)
		quoted = append(quoted, strconv.Quote(field))
	}
	return "# " + strings.Join(append(lines, "vouches: ["+strings.Join(quoted, ", ")+"]"), "\n# ")
}
