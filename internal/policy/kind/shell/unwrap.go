package shell

import (
	"slices"
	"strings"
)

// An unwrapper finds the commands that the wrappers of one line run.
type unwrapper struct {
	budget int // bytes
}

func (u *unwrapper) unwrap(c *Command, depth int) {
	w, args, ok := lookUp(wrappers, c)
	if !ok {
		return
	}
	for _, word := range args {
		u.budget -= len(word.Text) + 1
	}
	if depth == deepestWrap || u.budget < 0 {
		c.runUnknown()
		return
	}
	w.read(c, args)
	for _, inner := range c.Runs {
		u.unwrap(inner, depth+1)
	}
}

// read fills in what c runs.
func (w wrapper) read(c *Command, args []Word) {
	switch w.runs {
	case findActions:
		c.runActions(args)
		return
	case shellScript:
		args = asGetopt(args)
	}
	a := w.scan(args)
	if a.has(w.idle + " help version") {
		return
	}
	if w.runs == otherScript {
		c.runScript(a, w.code)
		return
	}
	if w.skip && len(a.operands) > 0 {
		a = w.skipOperand(a)
	}
	if a.unsure {
		c.runUnknown()
	}
	if lines := a.values(w.line); lines != nil {
		// Of several lines only one counts, and that of env -S may hold more options, and escapes of its own.
		if len(lines) > 1 || strings.HasPrefix(strings.Trim(lines[0].Text, ` '"`), "-") || strings.Contains(lines[0].Text, `\_`) {
			c.runUnknown()
		}
		c.runLine(slices.Concat(lines, a.operands))
		return
	}
	if len(a.operands) == 0 && (w.interactive == "*" || a.has(w.interactive)) {
		c.runInput()
		return
	}
	switch w.runs {
	case joined:
		c.runLine(a.operands)
	case firstLine:
		c.runLine(a.operands[:min(1, len(a.operands))])
	case shellScript:
		c.runShell(a)
	case fedArgv:
		c.run(c.fed(a), nil)
	default:
		c.run(w.cutAssignments(a.operands))
	}
}

// skipOperand drops the operand before the command. More options may follow it, as with flock and ssh.
func (w wrapper) skipOperand(a arguments) arguments {
	rest := w.scan(a.operands[1:])
	rest.options = append(a.options, rest.options...)
	rest.unsure = rest.unsure || a.unsure || a.operands[0].mayBeSeveral()
	return rest
}

func (w wrapper) cutAssignments(words []Word) (rest []Word, assignments []Assignment) {
	for w.assigns && len(words) > 0 && !words[0].Has(BySplitting) {
		name, _, assigns := strings.Cut(words[0].Start, "=")
		if assigns {
			assignments = append(assignments, Assignment{Name: name, Values: []Word{words[0].from(len(name + "="))}})
		} else if !words[0].Is("-") { // env's old spelling of -i
			break
		}
		words = words[1:]
	}
	return words, assignments
}
