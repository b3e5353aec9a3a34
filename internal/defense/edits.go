package defense

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/effect"
)

// editsOf returns the writes of a file tool. Each has the whole lines that it adds or changes, and an empty one for each that it keeps.
func (p *proposal) editsOf(file string, dirs []string) []effect.Effect {
	writes := effect.On(effect.Write, file, dirs)
	for i, e := range writes {
		contents, olds := p.allUsing(policy.Content), p.allUsing(policy.Old)
		for n := 0; len(olds) == len(contents) && n < len(olds); n++ {
			before, after := p.around(e.Target, olds[n])
			olds[n] = before + olds[n] + after
			contents[n] = before + contents[n] + after
		}
		writes[i].Text = added(strings.Join(olds, "\n"), strings.Join(contents, "\n\n"))
	}
	return writes
}

func added(old, content string) string {
	if old == "" {
		return content
	}
	kept := map[string]bool{}
	for line := range strings.Lines(old) {
		kept[strings.TrimSpace(line)] = true
	}
	lines := strings.Split(content, "\n")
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
		before = effect.Unnumbered(before[strings.LastIndex(before, "\n")+1:])
		if several {
			return before, ""
		}
		after, _, _ = strings.Cut(after, "\n")
		return before, after
	}
	return "", ""
}
