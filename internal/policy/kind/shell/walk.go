package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// mostSteps bounds the commands that one walk follows, through loops and functions.
const mostSteps = 4000

// A Value is what a command prints or a variable holds, as far as that is known. A glob stands for a list of the names that match it.
type Value struct {
	Word
	From []string // where it comes from, in the terms of the [Visitor]

	orEmpty string // of a variable that only some branches set, its value there
}

// Known returns the value that is exactly text.
func Known(text string) Value { return Value{Word: literal(text)} }

// Unknown returns a value of which only the sources are known.
func Unknown(from ...string) Value {
	return Value{Word: Word{Text: "$", Expands: ByVariable}, From: from}
}

// Names returns the value that lists the paths which match glob.
func Names(glob string) Value { return Value{Word: Word{Text: glob, Expands: ByGlob}} }

func (v Value) then(next Value) Value {
	var r wordReader
	r.add(v.Word)
	r.add(next.Word)
	return Value{Word: r.word(), From: union(v.From, next.From)}
}

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

// A Visitor is shown each command, and says what it prints. It sees "<a" as "cat a", and ">a" as "tee a".
type Visitor func(*Step) Value

type walker struct {
	visit  Visitor
	doubt  Doubt
	steps  int
	depth  int
	uses   map[string]int        // how often each variable was set, or read before that
	called map[*syntax.Stmt]bool // the bodies of functions
}

// Walk follows text as a shell would run it from one of dirs, through cd, variables, functions, pipes and substitutions, and down
// every branch. args are $0 and those after it. It returns the folders that the shell may end in.
func Walk(text string, dirs []string, args []Word, visit Visitor) ([]string, Doubt) {
	w := &walker{visit: visit, uses: map[string]int{}, called: map[*syntax.Stmt]bool{}}
	s := &scope{walker: w, dirs: dirs, vars: map[string]Value{}, functions: map[string]*syntax.Stmt{}}
	s.bind(args, nil)
	s.line(text, Value{})
	return s.dirs, w.doubt
}

func (s *scope) line(text string, in Value) Value {
	file, doubt := parse(text)
	if doubt != "" {
		s.doubt = cmp.Or(s.doubt, doubt)
		for _, c := range salvage(text, doubt).Commands {
			s.run(c, Value{}, nil)
		}
		return Unknown()
	}
	s.doubt = cmp.Or(s.doubt, misreading(file, text))
	out := s.list(file.Stmts, in)
	for node := range syntax.Preorder(file) { // a shell that lives on may call a function later
		if f, ok := node.(*syntax.FuncDecl); ok && !s.called[f.Body] {
			s.called[f.Body] = true
			s.fork().statement(f.Body, Value{})
		}
	}
	return out
}

// misreading returns the first doubt that following the line does not settle.
func misreading(file *syntax.File, text string) Doubt {
	if strings.ContainsFunc(text, func(r rune) bool { return r == '\r' || r == 0 }) {
		return HasControl
	}
	for node := range syntax.Preorder(file) {
		switch n := node.(type) {
		case *syntax.Stmt, *syntax.CmdSubst, *syntax.Comment:
			if doubtSyntax(node, text) == Diverges {
				return Diverges
			}
		case *syntax.ParamExp:
			if n.Exp != nil && n.Exp.Op == syntax.OtherParamOps || doubtExpansion(n, source(n, text)) == Diverges && strings.Contains(source(n, text), "(") {
				return Evaluates
			}
		case *syntax.SglQuoted: // Bash runs a subscript wherever it takes the text for a name or a number
			if subscript.MatchString(n.Value) {
				return Evaluates
			}
		}
	}
	return ""
}

func (s *scope) list(statements []*syntax.Stmt, in Value) (out Value) {
	for _, statement := range statements {
		out = out.then(s.statement(statement, in))
	}
	return out
}

func (s *scope) statement(statement *syntax.Stmt, in Value) Value {
	s.depth++
	defer func() { s.depth-- }()
	if s.spent() {
		return Unknown()
	}
	var files []*Command
	var from []string
	elsewhere := false
	for _, r := range statement.Redirs {
		reader := wordReader{scope: s}
		read := reader.redirection(r)
		from = union(from, reader.from)
		switch read.Mode {
		case FromText:
			in = Value{Word: read.Target, From: reader.from}
		case FromFile:
			in = s.run(&Command{Words: []Word{literal("cat"), literal("--"), read.Target}}, Value{}, reader.from)
		case ToFile, ToAndFromFile:
			files = append(files, &Command{Words: []Word{literal("tee"), literal("--"), read.Target}})
			elsewhere = elsewhere || read.Number == 1
		case Descriptor:
		}
	}
	opener := s.fork() // the files are opened before the command changes folder
	out := s.command(statement.Cmd, in)
	for _, file := range files {
		file.Shell = programOf(statement)
		opener.run(file, out, from)
	}
	if elsewhere {
		return Value{}
	}
	return out
}

func programOf(statement *syntax.Stmt) string {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return ProgramName(readWord(call.Args[0]).Text)
	}
	return "sh"
}

func (w *walker) spent() bool {
	const deepest = 200
	w.steps++
	if w.steps <= mostSteps && w.depth <= deepest {
		return false
	}
	w.doubt = TooLong
	return true
}

func (s *scope) command(command syntax.Command, in Value) (out Value) {
	switch n := command.(type) {
	case nil:
	case *syntax.CallExpr:
		return s.call(n.Assigns, n.Args, in)
	case *syntax.DeclClause:
		return s.declare(n)
	case *syntax.BinaryCmd:
		if n.Op == syntax.Pipe || n.Op == syntax.PipeAll {
			return s.fork().statement(n.Y, s.fork().statement(n.X, in))
		}
		return s.chain(n, in)
	case *syntax.Block:
		return s.list(n.Stmts, in)
	case *syntax.Subshell:
		return s.fork().list(n.Stmts, in)
	case *syntax.FuncDecl:
		if n.Name != nil {
			s.functions[n.Name.Value] = n.Body
		}
	case *syntax.WhileClause:
		for range 2 { // the second turn sees what the first has changed
			out = s.maybe(slices.Concat(n.Cond, n.Do), in)
		}
	case *syntax.ForClause:
		return s.loop(n, in)
	case *syntax.IfClause:
		for ; n != nil; n = n.Else {
			out = out.then(s.maybe(slices.Concat(n.Cond, n.Then), in))
		}
		return Unknown(out.From...)
	case *syntax.CaseClause:
		s.within(n.Word, in)
		for _, item := range n.Items {
			s.words(item.Patterns)
			out = out.then(s.maybe(item.Stmts, in))
		}
		return Unknown(out.From...)
	default:
		return s.within(command, in)
	}
	return out
}

// within follows the statements inside a node that is not otherwise understood.
func (s *scope) within(node syntax.Node, in Value) Value {
	var from []string
	syntax.Walk(node, func(inner syntax.Node) bool {
		statement, ok := inner.(*syntax.Stmt)
		if ok {
			from = union(from, s.maybe([]*syntax.Stmt{statement}, in).From)
		}
		return !ok
	})
	return Unknown(from...)
}

// maybe follows statements that may not run.
func (s *scope) maybe(statements []*syntax.Stmt, in Value) Value {
	before := s.fork()
	defer s.merge(before)
	return s.list(statements, in)
}

// chain follows "a && b || c", in which only a is sure to run.
func (s *scope) chain(last *syntax.BinaryCmd, in Value) Value {
	links := []*syntax.BinaryCmd{last}
	for {
		first := links[0].X
		inner, ok := first.Cmd.(*syntax.BinaryCmd)
		if !ok || first.Redirs != nil || inner.Op != syntax.AndStmt && inner.Op != syntax.OrStmt {
			break
		}
		links = slices.Insert(links, 0, inner)
	}
	out := s.statement(links[0].X, in)
	before := s.fork()
	defer s.merge(before)
	for _, link := range links {
		if link.Op == syntax.OrStmt {
			s.merge(before)
		}
		next := s.statement(link.Y, in)
		if link.Op == syntax.OrStmt && next.Text != "" {
			next = Unknown(next.From...)
		}
		out = out.then(next)
	}
	return out
}

func (s *scope) loop(n *syntax.ForClause, in Value) (out Value) {
	each, ok := n.Loop.(*syntax.WordIter)
	if !ok {
		return s.within(n, in)
	}
	items, from := s.words(each.Items)
	if len(items) == 0 {
		items = []Word{Unknown().Word}
	}
	for _, item := range items {
		s.vars[each.Name.Value] = Value{Word: item, From: from}
		out = out.then(s.maybe(n.Do, in))
	}
	return out
}
