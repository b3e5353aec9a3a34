package kind

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	assigns       refusal = "assigns a variable"
	evaluates     refusal = "evaluates a variable as code"
	shellsDiverge refusal = "holds a form that shells read differently"
)

// commands are the rules of command lines.
type commands struct {
	limited bool       // there is an allow list
	allow   [][]string // leading words
	deny    []ban
}

func compileShell(s Spec, f *faults) *commands {
	return &commands{s.Allow != nil, compileEach(f, "allow", s.Allow, leadingWords), compileEach(f, "deny", s.Deny, parseBan)}
}

// leadingWords reads a list entry. A final " *" or ":*" says what every entry means anyway.
func leadingWords(text string) ([]string, error) {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(text), " *"), ":*")
	var call *syntax.CallExpr
	if file, why := parseLine(text); why == "" && len(file.Stmts) == 1 && file.Stmts[0].Redirs == nil {
		call, _ = file.Stmts[0].Cmd.(*syntax.CallExpr)
	}
	if call == nil || call.Assigns != nil {
		return nil, errors.New(`is not one plain command (list the leading words of each, such as "go test")`)
	}
	var words []string
	for _, w := range call.Args {
		a := readWord(w)
		if a.expands != 0 {
			return nil, errors.New("holds a wildcard or a variable (list leading words only: any arguments may follow them)")
		}
		words = append(words, a.text)
	}
	return words, nil
}

func (c *commands) atoms(line string) []Atom {
	exact := slices.ContainsFunc(c.allow, func(words []string) bool { return slices.Equal(words, strings.Fields(line)) })
	return wholeAtom(Shell, line, listedIf(c.limited && c.check(line) == nil, exact))
}

func (c *commands) check(line string) *Violation {
	// The parser takes a carriage return for a space, and shells take it for a letter.
	if strings.ContainsFunc(line, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }) {
		return hasControl.by("kind", line)
	}
	file, why := parseLine(line)
	if why != "" {
		return why.by("kind", line)
	}
	if len(file.Stmts) == 0 {
		return refusal("holds no command").by("kind", line)
	}
	for node := range syntax.Preorder(file) {
		if why := checkSyntax(node, line); why != "" {
			return why.by("kind", line)
		}
		if call, ok := node.(*syntax.CallExpr); ok {
			if key, why := c.checkCall(call); why != "" {
				return why.by(key, line)
			}
		}
	}
	return nil
}

func (c *commands) checkCall(call *syntax.CallExpr) (key string, why refusal) {
	if call.Assigns != nil {
		return "kind", assigns
	}
	args := make([]argument, len(call.Args))
	for i, w := range call.Args {
		args[i] = readWord(w)
	}
	if c.limited && !slices.ContainsFunc(c.allow, func(words []string) bool { return leads(words, args) }) {
		return "allow", "runs a command that is not on the allow list"
	}
	for _, b := range c.deny {
		if why := b.check(args); why != "" {
			return "deny", why
		}
	}
	if len(args) > 1 && args[0].text == "printf" && strings.HasPrefix(args[1].text, "-v") {
		return "kind", assigns
	}
	return "", ""
}

func leads(words []string, args []argument) bool {
	return len(args) >= len(words) &&
		slices.EqualFunc(words, args[:len(words)], func(w string, a argument) bool { return a.expands == 0 && a.text == w })
}

// checkSyntax refuses the forms that change what an allowed command does, or run code that is no command of the line.
func checkSyntax(node syntax.Node, line string) refusal {
	switch n := node.(type) {
	case *syntax.Stmt:
		return checkRedirects(n)
	case *syntax.DeclClause, *syntax.LetClause, *syntax.CoprocClause, *syntax.CStyleLoop:
		return assigns
	case *syntax.WordIter:
		// The variables that steer programs are in capitals, but for these.
		if name := n.Name.Value; name != strings.ToLower(name) || strings.HasSuffix(name, "path") || strings.Contains(name, "_") {
			return assigns
		}
	case *syntax.FuncDecl:
		return "defines a function"
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.ExtGlob:
		return shellsDiverge
	case *syntax.ArithmExp:
		if n.Bracket || !isConstant(n.X) {
			return evaluates
		}
	case *syntax.ParamExp:
		return checkExpansion(n)
	case *syntax.SglQuoted:
		if n.Dollar && strings.Contains(n.Value, "'") {
			return shellsDiverge
		}
	case *syntax.Comment:
		// Shells start a comment only at the start of a word, and end it at a line break even after a backslash.
		if before := at(line, int(n.Hash.Offset())-1); before != 0 && !oneOf(before, " \t\n;&|(") || strings.Contains(n.Text, "\\\n") {
			return shellsDiverge
		}
	}
	return ""
}

func checkRedirects(s *syntax.Stmt) refusal {
	for _, r := range s.Redirs {
		target := readWord(r.Word)
		switch {
		case r.N != nil && !isNumeral(r.N.Value):
			return assigns
		case r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc || r.Op == syntax.WordHdoc:
		case (r.Op == syntax.RdrAll || r.Op == syntax.AppAll) && s.Cmd != nil && s.Cmd.End().After(r.Pos()):
			return shellsDiverge // to a POSIX shell, the words after "&> file" are a second command
		case target.expands == 0 && (r.Op == syntax.DplIn || r.Op == syntax.DplOut) && (isNumeral(target.text) || target.text == "-"):
		case target.expands == 0 && (target.text == "/dev/null" || target.text == "/dev/stdout" || target.text == "/dev/stderr"):
		default:
			return "redirects to or from a file"
		}
	}
	return ""
}

func checkExpansion(p *syntax.ParamExp) refusal {
	if p.Excl || !isConstant(p.Index) || p.Slice != nil && (!isConstant(p.Slice.Offset) || !isConstant(p.Slice.Length)) {
		return evaluates
	}
	if p.Exp == nil {
		return ""
	}
	switch p.Exp.Op {
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		return assigns
	case syntax.OtherParamOps:
		return evaluates
	}
	// In "${x:-'$(…)'}" the single quotes are plain text.
	if p.Exp.Word != nil && slices.ContainsFunc(p.Exp.Word.Parts, func(part syntax.WordPart) bool {
		q, ok := part.(*syntax.SglQuoted)
		return ok && strings.ContainsAny(q.Value, "$`}\"")
	}) {
		return shellsDiverge
	}
	return ""
}

// isConstant reports whether arithmetic is on numerals alone. Bash evaluates any other operand, and runs the commands in it.
func isConstant(x syntax.ArithmExpr) bool {
	switch x := x.(type) {
	case *syntax.BinaryArithm:
		return isConstant(x.X) && isConstant(x.Y)
	case *syntax.UnaryArithm:
		return isConstant(x.X)
	case *syntax.ParenArithm:
		return isConstant(x.X)
	case *syntax.Word:
		return isNumeral(x.Lit()) || x.Lit() == "@" || x.Lit() == "*"
	}
	return x == nil
}
