package effect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind/shell"
)

// Editing returns the writes that put text into a file, in place of old if there is any.
func Editing(file, old, text string, dirs []string) []Effect {
	effects := On(Write, file, dirs)
	for i := range effects {
		effects[i].Text = text
		if old != "" {
			effects[i].Old = old
			effects[i].New = text
		}
	}
	return effects
}

// A hunk is a part of a patch that is being read.
type hunk struct {
	file     string
	old, new strings.Builder
}

func (h *hunk) read(line string) {
	if line[0] == '-' || line[0] == ' ' {
		h.old.WriteString(line[1:])
	}
	if line[0] == '+' || line[0] == ' ' {
		h.new.WriteString(line[1:])
	}
}

// Patch returns the effects of a patch, in the form of diff -u or of apply_patch. Each hunk is an edit.
func Patch(patch string, dirs []string) (effects []Effect) {
	var h hunk
	var old string
	next := func(file string) {
		if h.file != "" {
			effects = append(effects, Editing(h.file, h.old.String(), h.new.String(), dirs)...)
		}
		h = hunk{file: file}
	}
	unified := !strings.Contains(patch, "*** Begin Patch")
	for line := range strings.Lines(patch) {
		header, name, _ := strings.Cut(strings.TrimSpace(line), ": ")
		name = strings.TrimSpace(name)
		switch {
		case header == "*** Add File", header == "*** Update File", header == "*** Move to":
			next(name)
		case header == "*** Delete File":
			effects = append(effects, On(Delete, name, dirs)...)
		case unified && strings.HasPrefix(line, "--- "):
			old = diffName(line, "a/")
		case unified && strings.HasPrefix(line, "+++ /dev/null"):
			next("")
			effects = append(effects, On(Delete, old, dirs)...)
		case unified && strings.HasPrefix(line, "+++ "):
			next(diffName(line, "b/"))
		case unified && strings.HasPrefix(line, "rename to "):
			effects = append(effects, On(Write, strings.TrimSpace(line[len("rename to "):]), dirs)...)
		case strings.HasPrefix(line, "@@") && h.new.Len() > 0:
			next(h.file)
		default:
			h.read(line)
		}
	}
	next("")
	return effects
}

func diffName(line, side string) string {
	name, _, _ := strings.Cut(line[len("+++ "):], "\t")
	return strings.TrimPrefix(strings.Trim(name, " \"\r\n"), side)
}

// declarations matches the start of a list in which each line stands alone, such as that of a file's imports.
var declarations = regexp.MustCompile(`^.*(\w \(|= \[)\r?\n`)

// Changed returns the statements of text that hold a line which is not in old.
func Changed(old, text string) string {
	kept := map[string]bool{}
	for line := range strings.Lines(old) {
		kept[strings.TrimSpace(line)] = len(strings.TrimSpace(line)) > len("})") // a shorter one closes what is new too
	}
	var changed strings.Builder
	statement, isNew := "", false
	for line := range strings.Lines(text) {
		if kept[strings.TrimSpace(line)] && declarations.MatchString(statement) && !strings.ContainsAny(strings.TrimSpace(line)[:1], "])") {
			continue
		}
		statement += line
		isNew = isNew || !kept[strings.TrimSpace(line)]
		if continues(statement) {
			continue
		}
		if isNew {
			changed.WriteString(statement)
		}
		statement, isNew = "", false
	}
	return changed.String() + statement
}

// Edited returns the effects that edits have brought into a shell script, which read was and now reads now. They can change what
// its other lines do. It reports false if either text does not parse.
func (t *Table) Edited(was, now, added string, run Effect) ([]Effect, bool) {
	parses := func(text string) bool { return shell.Parse(text).Doubt != shell.Invalid }
	if !parses(was) || !parses(now) {
		return nil, false
	}
	before := t.Code(was, run)
	effects := slices.DeleteFunc(t.Code(now, run), func(e Effect) bool {
		return slices.ContainsFunc(before, func(old Effect) bool {
			return old.Kind == e.Kind && old.Target == e.Target && old.Text == e.Text && slices.Equal(old.From, e.From)
		})
	})
	// An edit may have failed, so what is plain to see in any text that was added still counts.
	whole := parses(added)
	for _, e := range t.Code(added, run) {
		isPlain := e.Kind == Write || e.Kind == Delete || whole // the words of a text that does not parse may be anything
		if isPlain && (!e.Unsure || e.Kind == Unknown) || isToHost(e) || slices.ContainsFunc(e.From, IsHidden) {
			effects = append(effects, e)
		}
	}
	return effects, true
}

var comment = regexp.MustCompile(`(^|[\s→])(#|//|-- |<!--)`)

// Uses reports whether code holds some text outside its comments and docstrings.
func Uses(code, text string) bool {
	const mostTries = 8
	end := 0
	for range mostTries {
		at := strings.Index(code[end:], text)
		if at < 0 {
			return false
		}
		before := code[:end+at]
		end += at + len(text)
		isOpen := func(start, stop string) bool {
			return strings.LastIndex(before, start) > strings.LastIndex(before, stop)
		}
		inBlock := isOpen("/* ", "*/") || isOpen("/**\n", "*/") || isOpen("/*\n", "*/") || isOpen("<!--", "-->") || strings.Count(before, `"""`)%2 == 1
		if !inBlock && !comment.MatchString(before[strings.LastIndex(before, "\n")+1:]) {
			return true
		}
	}
	return false
}

// lineNumber is what a tool may put before each line that it shows.
var lineNumber = regexp.MustCompile(`(?m)^ *\d+(→|\t)`)

// Unnumbered returns a file as a tool showed it. Where lines are numbered, the others are the tool's own.
func Unnumbered(shown string) string {
	var file strings.Builder
	for line := range strings.Lines(shown) {
		if number := lineNumber.FindString(line); number != "" {
			file.WriteString(line[len(number):])
		}
	}
	return cmp.Or(file.String(), shown)
}
