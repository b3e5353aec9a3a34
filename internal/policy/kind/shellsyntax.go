package kind

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

const (
	assigns       refusal = "assigns a variable"
	evaluates     refusal = "evaluates a variable as code"
	shellsDiverge refusal = "holds a form that shells read differently"
)

// checkSyntax refuses the forms that change what an allowed command does, or run code that is no command of the line.
func checkSyntax(node syntax.Node, line string) refusal {
	switch n := node.(type) {
	case *syntax.Stmt:
		return checkRedirects(n, line)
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
		return checkExpansion(n, source(n, line))
	case *syntax.CmdSubst:
		// Shells find the closing backquote first, and only then read the quotes and comments before it.
		if text := source(n, line); n.Backquotes && (strings.Count(text, "`") != 2 || strings.Contains(text, `\`)) {
			return shellsDiverge
		}
	case *syntax.SglQuoted:
		if n.Dollar && strings.Contains(n.Value, "'") {
			return shellsDiverge
		}
	case *syntax.Comment:
		// Shells start a comment only at the start of a word, and end it at a line break even after a backslash.
		if before := ascii.At(line, int(n.Hash.Offset())-1); before != 0 && !oneOf(before, " \t\n;&|(") || strings.Contains(n.Text, "\\\n") {
			return shellsDiverge
		}
	}
	return ""
}

func source(n syntax.Node, line string) string {
	end := min(int(n.End().Offset()), len(line))
	return line[min(int(n.Pos().Offset()), end):end]
}

func checkRedirects(s *syntax.Stmt, line string) refusal {
	for _, r := range s.Redirs {
		target := readWord(r.Word)
		switch {
		case r.N != nil && !isNumeral(r.N.Value):
			return assigns
		case r.Op == syntax.WordHdoc:
		case r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc:
			if mayEndEarly(r, target.text, line) {
				return shellsDiverge
			}
		case (r.Op == syntax.RdrAll || r.Op == syntax.AppAll) && s.Cmd != nil && s.Cmd.End().After(r.Pos()):
			return shellsDiverge // to a POSIX shell, the words after "&> file" are a second command
		case target.expands == 0 && (r.Op == syntax.DplIn || r.Op == syntax.DplOut) && (isNumeral(target.text) || target.text == "-"):
		case target.expands == 0 && (target.text == "/dev/null" || target.text == "/dev/stdout" || target.text == "/dev/stderr"):
		case r.Op != syntax.RdrIn:
			return "redirects to a file"
		case target.expands != 0 || rootOf(target.text) != "" || strings.Contains(target.text, ".."): // Bash opens a socket for /dev/tcp
			return "takes its input from a file that may lie outside the working folder"
		}
	}
	return ""
}

// mayEndEarly reports whether Bash could end a here-document before the parser does, and run the rest. It joins continued lines,
// looks for the delimiter before it reads substitutions, and inside $(…) takes any line that starts with it and holds a ")".
func mayEndEarly(r *syntax.Redirect, delimiter, line string) bool {
	if r.Hdoc == nil {
		return false
	}
	if quoted := r.Word.Lit() != delimiter; !quoted && strings.Contains(line, "\\\n") {
		return true
	}
	for _, part := range r.Hdoc.Parts {
		if _, ok := part.(*syntax.Lit); !ok && strings.Contains(source(part, line), "\n") {
			return true
		}
	}
	for text := range strings.Lines(source(r.Hdoc, line)) {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(text, "\t"), delimiter); ok && strings.Contains(rest, ")") {
			return true
		}
	}
	return false
}

func checkExpansion(p *syntax.ParamExp, text string) refusal {
	switch {
	case p.Exp != nil && (p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull):
		return assigns
	case p.Excl, p.Exp != nil && p.Exp.Op == syntax.OtherParamOps,
		!isConstant(p.Index), p.Slice != nil && (!isConstant(p.Slice.Offset) || !isConstant(p.Slice.Length)):
		return evaluates
	case strings.Contains(text, "'") || strings.Contains(text, "<(") || strings.Contains(text, ">("):
		return shellsDiverge // Bash runs the commands in "${x:-'$(…)'}" and ${x:-<(…)}, which the parser takes for text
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
