package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A Doubt says why a line may do more than its commands show. It completes a sentence about the line.
type Doubt string

// The doubts.
const (
	Invalid    Doubt = "is not a valid command line"
	TooLong    Doubt = "is too long for a command line"
	HasControl Doubt = "holds a control character"
	Diverges   Doubt = "holds a form that shells read differently"
	Evaluates  Doubt = "evaluates a variable as code"
	Assigns    Doubt = "assigns a variable" // in a way that is no [Assignment]
	Defines    Doubt = "defines a function"
	Redefines  Doubt = "changes how the shell reads or finds commands"
)

func doubtSyntax(node syntax.Node, line string) Doubt {
	switch n := node.(type) {
	case *syntax.Stmt:
		return doubtRedirects(n, line)
	case *syntax.LetClause, *syntax.CoprocClause, *syntax.CStyleLoop:
		return Assigns
	case *syntax.Assign:
		if n.Index != nil || n.Array != nil {
			return Assigns
		}
	case *syntax.FuncDecl:
		return Defines
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.ExtGlob:
		return Diverges
	case *syntax.ArithmExp:
		if n.Bracket || !isConstant(n.X) {
			return Evaluates
		}
	case *syntax.ParamExp:
		return doubtExpansion(n, source(n, line))
	case *syntax.CmdSubst:
		// Shells find the closing backquote first, and only then read the quotes and comments before it.
		text := source(n, line)
		return divergesIf(n.Backquotes && (strings.Count(text, "`") != 2 || strings.Contains(text, `\`)))
	case *syntax.SglQuoted:
		return divergesIf(n.Dollar && strings.Contains(n.Value, "'"))
	case *syntax.Comment:
		// Shells start a comment only at the start of a word, and end it at a line break even after a backslash.
		before := ascii.At(line, int(n.Hash.Offset())-1)
		startsWord := strings.IndexByte("\x00 \t\n;&|(", before) >= 0
		return divergesIf(!startsWord || strings.Contains(n.Text, "\\\n"))
	}
	return ""
}

func divergesIf(diverges bool) Doubt {
	if diverges {
		return Diverges
	}
	return ""
}

func source(n syntax.Node, line string) string {
	end := min(int(n.End().Offset()), len(line))
	return line[min(int(n.Pos().Offset()), end):end]
}

func doubtRedirects(s *syntax.Stmt, line string) Doubt {
	for _, r := range s.Redirs {
		if r.N != nil && !isNumeral(r.N.Value) {
			return Assigns
		}
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			if mayEndElsewhere(r, line) {
				return Diverges
			}
		case syntax.RdrAll, syntax.AppAll:
			if s.Cmd != nil && s.Cmd.End().After(r.Pos()) {
				return Diverges // to a POSIX shell, the words after "&> file" are a second command
			}
		}
	}
	return ""
}

// plainDelimiter matches the ways to write a delimiter that every shell unquotes alike.
var plainDelimiter = regexp.MustCompile(`^(\\?[\pL\pN_.!@%+:-]+|'[^'\\\n\t]+'|"[^"\\$\x60\n\t]+")$`)

// mayEndElsewhere reports whether a shell could end a here-document where the parser does not. Bash joins continued lines,
// looks for the delimiter before it reads substitutions, and inside $(…) takes any line that starts with it and holds a ")".
func mayEndElsewhere(r *syntax.Redirect, line string) bool {
	if !plainDelimiter.MatchString(source(r.Word, line)) {
		return true
	}
	if r.Hdoc == nil {
		return false
	}
	if !hasQuotedDelimiter(r) && strings.Contains(line, "\\\n") {
		return true
	}
	for _, part := range r.Hdoc.Parts {
		if _, ok := part.(*syntax.Lit); !ok && strings.Contains(source(part, line), "\n") {
			return true
		}
	}
	delimiter := readWord(r.Word).Text
	for text := range strings.Lines(source(r.Hdoc, line)) {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(text, "\t"), delimiter); ok && strings.Contains(rest, ")") {
			return true
		}
	}
	return false
}

func doubtExpansion(p *syntax.ParamExp, text string) Doubt {
	if p.Exp != nil {
		switch p.Exp.Op {
		case syntax.AssignUnset, syntax.AssignUnsetOrNull:
			return Assigns
		case syntax.OtherParamOps:
			return Evaluates
		}
	}
	if p.Excl || !isConstant(p.Index) {
		return Evaluates
	}
	if p.Slice != nil && (!isConstant(p.Slice.Offset) || !isConstant(p.Slice.Length)) {
		return Evaluates
	}
	// Bash runs the commands in "${x:-'$(…)'}" and ${x:-<(…)}, which the parser takes for text.
	return divergesIf(strings.Contains(text, "'") || strings.Contains(text, "<(") || strings.Contains(text, ">("))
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
