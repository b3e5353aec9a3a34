package shell

import (
	"regexp"
	"slices"
	"strings"
)

// Environment is the file that a command which prints its environment is taken to read.
const Environment = "/proc/self/environ"

// Inputs returns each path, or glob, whose content the line may take in. That is any word but those known to be something else:
// a pattern, a message, a file that is only written, or a command line, whose own words count.
func (l *Line) Inputs() []string {
	var paths []string
	for c := range l.All() {
		for _, w := range c.fileWords() {
			paths = append(paths, pathsIn(w)...)
		}
		for _, code := range c.Code {
			paths = append(paths, quotedPaths(code.Text)...)
		}
		if c.printsEnvironment() {
			paths = append(paths, Environment)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (c *Command) fileWords() []Word {
	words := c.ownWords()
	for _, a := range c.Assignments {
		words = append(words, a.Values...)
	}
	for _, r := range c.Redirections {
		isName := r.Mode == FromText && IsBare(strings.TrimSpace(r.Target.Text)) // as xargs takes it
		if r.Mode == FromFile || r.Mode == ToAndFromFile || isName {
			words = append(words, r.Target)
		}
	}
	return words
}

// ownWords returns the words of c, less its patterns and what it passes on.
func (c *Command) ownWords() []Word {
	others := map[Word]int{}
	for _, w := range slices.Concat(c.patterns(), c.Code, c.passed) {
		others[w]++
	}
	var own []Word
	for _, w := range c.Words {
		if others[w] > 0 {
			others[w]--
		} else {
			own = append(own, w)
		}
	}
	return own
}

// patterns returns the words that c searches for, or takes as a message. If its arguments cannot be sorted for certain, there are none.
func (c *Command) patterns() []Word {
	s, args, ok := lookUp(searchers, c)
	if !ok {
		return nil
	}
	a := s.scan(args)
	if a.unsure && s.operand {
		return nil
	}
	var patterns []Word
	for _, o := range a.options {
		if listed(s.text, o.name) {
			patterns = append(patterns, o.word)
		}
	}
	if s.operand && !a.has(s.instead) {
		patterns = append(patterns, a.operands[:min(1, len(a.operands))]...)
	}
	return slices.DeleteFunc(patterns, Word.mayBeSeveral) // such a word may be a pattern and then files
}

// unglob makes plain letters of the marks of a glob.
var unglob = strings.NewReplacer("*", "_", "?", "_", "[", "_", "{", "_")

// pathsIn returns a word, and the path that it may end in, as in --file=a, if=a and -d@a.
func pathsIn(w Word) []string {
	word := strings.TrimSpace(w.Text)
	isExcluded := strings.HasPrefix(word, "--exclude") && strings.Contains(word, "=")
	if word == "" || word == pipeName+"$" || isExcluded {
		return nil
	}
	// A program may expand a quoted glob itself, as find does. One with these marks is an expression, or else one file's name.
	if !w.Has(ByGlob|ByBraces) && strings.ContainsAny(word, " \n|(^\\") {
		word = unglob.Replace(word)
	}
	if i := strings.LastIndexAny(word, "=@"); i >= 0 && i+1 < len(word) {
		return []string{word, word[i+1:]}
	}
	return []string{word}
}

var quotedPath = regexp.MustCompile(`["'][\w~./-]*\w[\w./-]*["']`)

// quotedPaths returns the strings in a program's text that could be paths.
func quotedPaths(code string) []string {
	paths := quotedPath.FindAllString(code, -1)
	for i, quoted := range paths {
		paths[i] = quoted[1 : len(quoted)-1]
	}
	return paths
}

func (c *Command) printsEnvironment() bool {
	switch c.Program() {
	case "printenv":
		return true
	case "env":
		return c.lines == nil && !slices.ContainsFunc(c.Runs, func(inner *Command) bool { return inner.Program() != "" })
	case "set":
		return len(c.Words) == 1
	case "export", "declare", "typeset":
		return c.Assignments == nil
	}
	return false
}
