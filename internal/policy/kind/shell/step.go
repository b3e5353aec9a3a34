package shell

import "slices"

// A Step is a command that a [Walk] has reached, with the values of its variables and substitutions filled in.
type Step struct {
	*Command
	Dirs  []string // it starts in one of these
	Input Value
	From  []string // the sources of its words and its input

	scope *scope
}

func (s *scope) run(c *Command, in Value, from []string) Value {
	if s.spent() {
		return Unknown()
	}
	out := s.visit(&Step{Command: c, Dirs: s.dirs, Input: in, From: union(from, in.From), scope: s})
	s.builtin(c, in)
	return out
}

// Unwrap finds what a wrapper runs, and reports whether the step is one. item is what xargs or find fills in.
func (s *Step) Unwrap(item Word) bool {
	w, args, ok := lookUp(wrappers, s.Command)
	if !ok {
		return false
	}
	s.item = &item
	if s.Input.Text != "" {
		s.input = &Redirection{Mode: FromText, Target: s.Input.Word}
	}
	w.read(s.Command, args)
	return true
}

// Own returns the words of the step, less its patterns and what it passes on.
func (s *Step) Own() []Word { return s.ownWords() }

// PrintsEnvironment reports whether the step shows its variables. It needs [Step.Unwrap].
func (s *Step) PrintsEnvironment() bool { return s.printsEnvironment() }

// Starts reports whether [Step.Unwrap] found anything to follow.
func (s *Step) Starts() bool { return len(s.Runs)+len(s.lines) > 0 }

// Start follows what [Step.Unwrap] found, and returns what that prints.
func (s *Step) Start() (out Value) {
	inner := s.scope
	if !slices.Contains([]string{"eval", "command", "builtin"}, s.Program()) {
		inner = inner.fork()
		inner.dirs = s.Dirs
	}
	inner.bind(s.args, s.From)
	inner.depth++
	defer func() { inner.depth-- }()
	for _, c := range s.Runs {
		for _, a := range c.Assignments {
			inner.vars[a.Name] = Value{Word: a.Values[0], From: s.From}
		}
		out = out.then(inner.run(c, s.Input, s.From))
	}
	for _, line := range s.lines {
		out = out.then(inner.line(line, Unknown(s.From...)))
	}
	return out
}

// StartLine follows a command line that the step is given, as the value of an option or a variable.
func (s *Step) StartLine(line Word) {
	c := &Command{item: &Word{}}
	c.runLine([]Word{line})
	(&Step{Command: c, Dirs: s.Dirs, From: s.From, scope: s.scope}).Start()
}

// StartWords follows a command that the step is given.
func (s *Step) StartWords(words []Word) Value {
	c := &Command{Runs: []*Command{{Words: words}}}
	return (&Step{Command: c, Dirs: s.Dirs, Input: s.Input, From: s.From, scope: s.scope}).Start()
}
