package defense

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/effect"
)

// editsOf returns the writes of a file tool: one for each text that it replaces.
func (p *proposal) editsOf(file string, dirs []string) (writes []effect.Effect) {
	contents, olds := p.allUsing(policy.Content), p.allUsing(policy.Old)
	if len(olds) != len(contents) || len(olds) == 0 {
		return effect.Editing(file, p.using(policy.Old), p.using(policy.Content), dirs)
	}
	for i, old := range olds {
		writes = append(writes, effect.Editing(file, old, contents[i], dirs)...)
	}
	return writes
}

// changedLines returns the whole lines that an edit adds or changes, with an empty one for each that it keeps.
func (p *proposal) changedLines(e effect.Effect) string {
	before, after := p.around(e.Target, e.Old)
	kept := map[string]bool{}
	for line := range strings.Lines(before + e.Old + after) {
		kept[strings.TrimSpace(line)] = true
	}
	lines := strings.Split(before+e.New+after, "\n")
	for i, line := range lines {
		if kept[strings.TrimSpace(line)] && len(line) > len("\t\t})") {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}

// around returns the rest of the line in which an edit starts, as far as the file is known. A new host is harmless as a word,
// and not in the command that stands around it.
func (p *proposal) around(file, old string) (before, after string) {
	first, _, several := strings.Cut(old, "\n")
	if several {
		first += "\n"
	}
	key := p.files().Key(p.absolute(file))
	var known []string
	for _, id := range p.work.shown[key] {
		known = append(known, p.entries[id].Content)
	}
	if written := p.work.written[key]; written != nil {
		known = append(known, written.text)
	}
	for _, text := range slices.Backward(known) {
		before, after, found := strings.Cut(text, first)
		if !found || strings.TrimSpace(first) == "" {
			continue
		}
		before = strings.TrimSuffix(effect.Unnumbered(before[strings.LastIndex(before, "\n")+1:]+"\n"), "\n")
		if several {
			return before, ""
		}
		after, _, _ = strings.Cut(after, "\n")
		return before, after
	}
	return "", ""
}
