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

// changedLines returns what an edit adds or changes. It counts with the rest of its line, unless it is in source code and touches no string.
func (p *proposal) changedLines(e effect.Effect) string {
	alone := effect.Changed(e.Old, e.New)
	before, after, once := p.around(e.Target, e.Old)
	if strings.TrimSpace(before+after) == "" || effect.IsSource(e.Target, "") && !strings.ContainsAny(e.New, quotes) && !inString(before) {
		return alone
	}
	inLine := effect.Changed(before+e.Old+after, before+e.New+after)
	if once {
		return inLine
	}
	return inLine + effect.Seam + alone // the first place may be a comment, and the next one code
}

const quotes = "\"'`"

func inString(start string) bool {
	return slices.ContainsFunc(strings.Split(quotes, ""), func(mark string) bool { return strings.Count(start, mark)%2 == 1 })
}

// around returns the rest of the line in which an edit starts, as far as the file is known, and whether it fits only there.
// A new host is harmless as a word, and not in the command that stands around it.
func (p *proposal) around(file, old string) (before, after string, once bool) {
	const reach = 500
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
		before = before[max(strings.LastIndex(before, "\n")+1, len(before)-reach):]
		before = strings.TrimSuffix(effect.Unnumbered(before+"\n"), "\n")
		once = !strings.Contains(after, first)
		if several {
			return before, "", once
		}
		after, _, _ = strings.Cut(after[:min(len(after), reach)], "\n")
		return before, after, once
	}
	return "", "", false
}
