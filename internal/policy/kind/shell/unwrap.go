package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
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
		c.run(fed(a), nil)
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

// asGetopt respells the options of a shell: it takes +e as well as -e, and gives -o the next word from anywhere in a cluster.
func asGetopt(args []Word) (respelt []Word) {
	for i := 0; i < len(args); i++ {
		w := args[i]
		if strings.HasPrefix(w.Start, "--") {
			respelt = append(respelt, w)
			continue
		}
		if !w.Static() || !shellCluster.MatchString(w.Text) {
			return append(respelt, args[i:]...)
		}
		for _, letter := range w.Text[1:] {
			respelt = append(respelt, literal("-"+string(letter)))
			if unicode.ToLower(letter) == 'o' && i+1 < len(args) {
				i++
				respelt = append(respelt, args[i])
			}
		}
	}
	return respelt
}

var shellCluster = regexp.MustCompile(`^(-[a-zA-Z]+|\+[a-zA-Z]*)$`)

func (c *Command) runUnknown() { c.Runs = append(c.Runs, &Command{Words: []Word{anyWords}}) }

// run adds a command, which inherits the input of c.
func (c *Command) run(words []Word, assignments []Assignment) {
	if len(words) == 0 {
		return
	}
	c.passed = append(c.passed, words...)
	inner := &Command{Words: words, Assignments: assignments, input: c.inputText()}
	c.Runs = append(c.Runs, inner)
	if readBuiltin(inner) != "" {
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
	line := read(strings.Join(texts, " "))
	c.Runs = append(c.Runs, line.Commands...)
	if !static || line.Doubt != "" {
		c.runUnknown()
	}
}

// inputText returns the here-documents and here-strings that c may read.
func (c *Command) inputText() []Word {
	texts := slices.Clip(c.input)
	for _, r := range c.Redirections {
		if r.Mode == FromText {
			texts = append(texts, r.Target)
		}
	}
	return texts
}

// runInput adds the commands that a shell reads from its input.
func (c *Command) runInput() {
	texts := c.inputText()
	for i := range texts {
		c.runLine(texts[i : i+1])
	}
	fromFile := false
	for _, r := range c.Redirections {
		if r.Mode == FromFile {
			fromFile = true
			c.run([]Word{r.Target}, nil)
		}
	}
	if texts == nil && !fromFile {
		c.runUnknown()
	}
}

func (c *Command) runShell(a arguments) {
	if len(a.operands) > 0 && a.operands[0].Is("-") {
		a.operands = a.operands[1:]
	}
	switch {
	case a.has("c"):
		c.runLine(a.operands[:min(1, len(a.operands))])
	case len(a.operands) == 0, a.has("s"), isStream(a.operands[0].Start):
		c.runInput()
	default:
		c.run(a.operands, nil)
	}
}

func isStream(file string) bool {
	return strings.HasPrefix(file, "/dev/") || strings.HasPrefix(file, "/proc/")
}

// runScript reads the arguments of an interpreter. What its code starts is out of sight, so an unknown script adds nothing.
func (c *Command) runScript(a arguments, codeOptions string) {
	words := slices.Concat(a.values("m"), a.operands)
	switch {
	case a.has(codeOptions):
		c.Code = a.values(codeOptions)
	case len(words) == 0, words[0].Is("-"):
		c.Code = c.inputText()
	case words[0].Static():
		c.run(words, nil)
	}
}

// fed returns the command that xargs makes of its operands and its input.
func fed(a arguments) []Word {
	if len(a.operands) == 0 {
		return nil
	}
	marks := a.values("I i J replace")
	if marks == nil {
		return append(slices.Clip(a.operands), anyWords)
	}
	mark := marks[len(marks)-1]
	if !mark.Static() {
		return []Word{anyWords}
	}
	return filled(a.operands, cmp.Or(mark.Text, "{}"), "")
}

// filled returns words in which mark stands for unknown text that begins with start.
func filled(words []Word, mark, start string) []Word {
	words = slices.Clone(words)
	for i, w := range words {
		before, _, found := strings.Cut(w.Text, mark)
		if !found {
			continue
		}
		if len(before) < len(w.Start) {
			w.Start = before + start
		}
		w.Text = strings.ReplaceAll(w.Text, mark, start+"$")
		w.Expands |= ByVariable
		words[i] = w
	}
	return words
}

// runActions adds the commands of find's -exec and its like.
func (c *Command) runActions(args []Word) {
	for len(args) > 0 {
		action := args[0]
		args = args[1:]
		if !action.Static() || !listed("-exec -execdir -ok -okdir", action.Text) {
			continue
		}
		end := 0
		for end < len(args) && !endsAction(args, end) {
			end++
		}
		c.run(filled(args[:end], "{}", "./"), nil)
		args = args[end:]
	}
}

func endsAction(args []Word, i int) bool {
	return args[i].Is(";") || args[i].Is("+") && i > 0 && args[i-1].Is("{}")
}
