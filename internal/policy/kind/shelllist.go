package kind

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy/kind/shell"
)

// Some tools take a list as the words of one command, and others as a command line in each item. It is taken for words if it
// starts with a program's name, unless the argument's name says otherwise.

// namesLines reports whether an argument's name is a plural, such as "commands", other than that of a command's words.
func namesLines(name string) bool {
	name = strings.ToLower(name)
	ofWords := slices.ContainsFunc([]string{"args", "arguments", "words", "params", "parts", "tokens"}, func(end string) bool {
		return strings.HasSuffix(name, end)
	})
	return strings.HasSuffix(name, "s") && !ofWords
}

// scalarTexts returns the items of a list that holds only scalars, less its nulls, or nil.
func scalarTexts(v agent.Value) []string {
	var texts []string
	for _, item := range v.Items {
		if item.Type == agent.Null {
			continue
		}
		if item.Type == agent.List || item.Type == agent.Map {
			return nil
		}
		texts = append(texts, item.Text)
	}
	return texts
}

func (c *commands) areWords(items []string) bool {
	return !c.lines && len(items) > 1 && shell.IsBare(items[0])
}

// lineOf returns the command line that words stand for. A shell with -c is only the way to give a line to a tool that takes words.
func lineOf(words []string) string {
	isShell := slices.Contains([]string{"sh", "bash", "/bin/sh", "/bin/bash", "/usr/bin/bash"}, words[0])
	if isShell && len(words) == 3 && (words[1] == "-c" || words[1] == "-lc") {
		return words[2]
	}
	return shell.Join(words)
}

// checkWords judges a list as one command.
func (c *commands) checkWords(words []string) *Violation {
	line := lineOf(words)
	if bad := c.check(line); bad != nil {
		return bad
	}
	if why := c.banned(shell.Parse(shell.Join(words))); why != "" {
		return why.by("deny", line)
	}
	// The tool may run each item after all. One that reads as a line, and is no option's value, must pass as a line too.
	startsAsLines := c.limited && c.check(words[0]) == nil
	for i, item := range words[1:] {
		if !strings.ContainsAny(item, " \t\n;&|`") || strings.HasPrefix(words[i], "-") {
			continue
		}
		if bad := c.check(item); bad != nil && (startsAsLines || c.runsBanned(item)) {
			return bad
		}
	}
	return nil
}

// runsBanned reports whether text, which may be no command line at all, names a command that is denied.
func (c *commands) runsBanned(text string) bool {
	for command := range shell.Parse(text).All() {
		if command.Program() != "" && slices.ContainsFunc(c.deny, func(b ban) bool { return b.check(command) != "" }) {
			return true
		}
	}
	return false
}

// checkAsWords holds a list of lines against the deny list as one command too.
func (c *commands) checkAsWords(items []string) *Violation {
	if len(items) < 2 || !shell.IsBare(items[0]) {
		return nil
	}
	line := shell.Join(items)
	return c.banned(shell.Parse(line)).by("deny", line)
}
