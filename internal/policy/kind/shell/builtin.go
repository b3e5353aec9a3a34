package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// readBuiltin adds the assignments that c makes if it is a builtin, and doubts one that may run what its words hold.
// Wherever Bash takes a variable's name it takes a[$(…)] too, and runs the substitution.
func readBuiltin(c *Command) Doubt {
	if len(c.Words) == 0 || !c.Words[0].Static() {
		return ""
	}
	args := c.Words[1:]
	switch c.Words[0].Text {
	case "test", "[":
		return doubtTest(args)
	case "printf":
		if len(args) > 0 && mayBeOption(args[0], "v") {
			return Assigns
		}
	case "wait":
		if slices.ContainsFunc(args, func(w Word) bool { return mayBeOption(w, "p") }) {
			return Assigns
		}
	case "read":
		return c.assignNames(options{short: "ersEd:i:n:N:p:t:u:"}, args)
	case "unset":
		return c.assignNames(options{short: "fv"}, args)
	case "export", "readonly":
		if slices.ContainsFunc(args, func(w Word) bool { return !w.Is("-p") }) {
			return Assigns
		}
	case "declare", "typeset", "local", "nameref", "let", "mapfile", "readarray", "getopts":
		return Assigns
	case "set":
		if slices.ContainsFunc(args, changesReading) {
			return Redefines
		}
	case "alias", "hash", "enable", "shopt", "bind", "compgen", "complete", "fc":
		if len(args) > 0 {
			return Redefines
		}
	}
	return ""
}

// mayBeOption reports whether w could be a cluster of options that holds one of the letters.
func mayBeOption(w Word, letters string) bool {
	if w.Static() {
		return strings.HasPrefix(w.Text, "-") && !strings.HasPrefix(w.Text, "--") && strings.ContainsAny(w.Text, letters)
	}
	return w.Start == "" || w.Start[0] == '-'
}

// changesReading holds for the options of set that make assignments of arguments, or commands of history.
func changesReading(w Word) bool {
	return mayBeOption(w, "kH") || slices.ContainsFunc([]string{"keyword", "history", "histexpand"}, w.MayBe)
}

// doubtTest looks for -v before a word that may have a subscript.
func doubtTest(args []Word) Doubt {
	for i, w := range args {
		if !w.MayBe("-v") {
			continue
		}
		if w.mayBeSeveral() {
			return Evaluates
		}
		if i+1 < len(args) && (!args[i+1].Static() || strings.Contains(args[i+1].Text, "[")) {
			return Evaluates
		}
	}
	return ""
}

// assignNames reads the arguments of a builtin whose operands are variables.
func (c *Command) assignNames(o options, args []Word) Doubt {
	scanned := o.scan(args)
	if scanned.unsure {
		return Assigns
	}
	for _, name := range scanned.operands {
		if !name.Static() || !syntax.ValidName(name.Text) {
			return Evaluates
		}
		c.Assignments = append(c.Assignments, Assignment{Name: name.Text, Input: true})
	}
	return ""
}
