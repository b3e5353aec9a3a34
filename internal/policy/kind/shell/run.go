package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

func (c *Command) runUnknown() { c.Runs = append(c.Runs, &Command{Words: []Word{anyWords}}) }

// run adds a command, which inherits the input of c.
func (c *Command) run(words []Word, assignments []Assignment) {
	if len(words) == 0 {
		return
	}
	c.passed = append(c.passed, words...)
	inner := &Command{Words: words, Assignments: assignments, input: c.stdin()}
	c.Runs = append(c.Runs, inner)
	if c.item == nil && readBuiltin(inner) != "" {
		c.runUnknown()
	}
}

// runLine adds the commands of the line that the words make together.
func (c *Command) runLine(words []Word) {
	texts := make([]string, len(words))
	static := true
	for i, w := range words {
		texts[i] = w.Text
		static = static && w.Static()
	}
	c.passed = append(c.passed, words...)
	if c.item != nil {
		c.lines = append(c.lines, strings.Join(texts, " "))
		if slices.ContainsFunc(words, func(w Word) bool { return w.Has(ByVariable) }) {
			c.runUnknown()
		}
		return
	}
	line := read(strings.Join(texts, " "))
	c.Runs = append(c.Runs, line.Commands...)
	if !static || line.Doubt != "" {
		c.runUnknown()
	}
}

// stdin returns the redirection that gives c its input, or nil.
func (c *Command) stdin() *Redirection {
	for i, r := range slices.Backward(c.Redirections) {
		if r.Number == 0 {
			return &c.Redirections[i]
		}
	}
	return c.input
}

// runInput adds the commands that a shell reads from its input.
func (c *Command) runInput() {
	switch r := c.stdin(); {
	case r != nil && r.Mode == FromText:
		c.runLine([]Word{r.Target})
	case r != nil && r.Mode == FromFile:
		c.runFile([]Word{r.Target})
	default:
		c.runUnknown()
	}
}

var stream = regexp.MustCompile(`(^|/)(stdin|fd/\d+)$`)

// runFile adds a shell script and its arguments.
func (c *Command) runFile(words []Word) {
	if stream.MatchString(path.Clean(words[0].Text)) {
		c.runUnknown()
	}
	c.interpret(words, false)
}

func (c *Command) interpret(words []Word, module bool) {
	c.run(words, nil)
	script := c.Runs[len(c.Runs)-1]
	script.Interpreter = c.Program()
	script.Module = module
}

func (c *Command) runShell(a arguments) {
	if len(a.operands) > 0 && a.operands[0].Is("-") {
		a.operands = a.operands[1:]
	}
	switch {
	case a.has("c"):
		c.runLine(a.operands[:min(1, len(a.operands))])
		c.args = a.operands[min(1, len(a.operands)):]
	case len(a.operands) == 0, a.has("s"):
		c.runInput()
	default:
		c.runFile(a.operands)
	}
}

// runScript reads the arguments of an interpreter. What its code starts is out of sight, so an unknown script adds nothing.
func (c *Command) runScript(a arguments, codeOptions string) {
	words := slices.Concat(a.values("m"), a.operands)
	switch {
	case a.has(codeOptions):
		c.Code = a.values(codeOptions)
	case len(words) == 0, words[0].Is("-"):
		if r := c.stdin(); r != nil && r.Mode == FromText {
			c.Code = []Word{r.Target}
		}
	case words[0].Static(), c.item != nil:
		c.interpret(words, a.has("m"))
	}
}
