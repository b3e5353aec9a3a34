package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The parser recurses, and the first two bound its stack. The others bound the work of unwrapping.
const (
	longestLine   = 128 << 10 // what Linux lets one argument, such as that of sh -c, hold
	mostBrackets  = 10_000
	deepestWrap   = 12
	mostUnwrapped = 4 * longestLine // bytes in the words of all wrappers together
)

// Parse reads any text. Of one that is no command line it keeps what could be made out, and the [Doubt] says so.
func Parse(text string) *Line {
	line := read(text)
	u := unwrapper{budget: mostUnwrapped}
	for _, c := range line.Commands {
		u.unwrap(c, 0)
	}
	return line
}

// continuations removes each backslash that ends a line, with the line break.
var continuations = strings.NewReplacer(`\\`, `\\`, "\\\n", "")

// read is Parse without unwrapping.
func read(text string) *Line {
	line := readOnce(text)
	if !strings.Contains(text, "\\\n") {
		return line
	}
	// Shells join continued lines before they look for tokens, and the parser does so only in some places.
	joined := readOnce(continuations.Replace(text))
	line.Doubt = cmp.Or(line.Doubt, joined.Doubt)
	if !slices.EqualFunc(line.Commands, joined.Commands, sameCommand) {
		line.Commands = append(line.Commands, joined.Commands...)
		line.Doubt = cmp.Or(line.Doubt, Diverges)
	}
	return line
}

func sameCommand(a, b *Command) bool {
	return slices.EqualFunc(a.Words, b.Words, sameWord) &&
		slices.EqualFunc(a.Redirections, b.Redirections, func(a, b Redirection) bool { return a.Mode == b.Mode && sameWord(a.Target, b.Target) })
}

// sameWord overlooks the continuations that quotes keep.
func sameWord(a, b Word) bool {
	return a.Expands == b.Expands && continuations.Replace(a.Text) == continuations.Replace(b.Text)
}

func readOnce(text string) *Line {
	file, doubt := parse(text)
	if doubt != "" {
		return salvage(text, doubt)
	}
	line := collect(file, text)
	if len(file.Stmts) == 1 {
		_, line.Simple = file.Stmts[0].Cmd.(*syntax.CallExpr)
	}
	// The parser takes a carriage return for a space, and shells take it for a letter.
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }) {
		line.Doubt = HasControl
	}
	return line
}

func parse(text string) (*syntax.File, Doubt) {
	brackets := strings.Count(text, "(") + strings.Count(text, "{") + strings.Count(text, "[")
	if len(text) > longestLine || brackets > mostBrackets {
		return nil, TooLong
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, Invalid
	}
	return file, ""
}

// nesting removes the marks that must come in pairs.
var nesting = strings.NewReplacer("(", "\n", ")", "\n", "{", "\n", "}", "\n", "`", "\n", `"`, "", "'", "")

// salvage reads text that may be meant for another shell, or of which a shell would run the start: each line of it without its
// nesting, or else each word as a command.
func salvage(text string, doubt Doubt) *Line {
	line := &Line{Doubt: doubt}
	for part := range strings.Lines(nesting.Replace(text)) {
		if file, doubt := parse(part); doubt == "" {
			line.Commands = append(line.Commands, collect(file, part).Commands...)
			continue
		}
		for field := range strings.FieldsSeq(part) {
			line.Commands = append(line.Commands, &Command{Words: []Word{literal(strings.Trim(field, ";&|<>"))}})
		}
	}
	return line
}

func collect(file *syntax.File, text string) *Line {
	line := &Line{}
	for node := range syntax.Preorder(file) {
		line.Doubt = cmp.Or(line.Doubt, doubtSyntax(node, text))
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			continue
		}
		if c := command(statement); c != nil {
			line.Doubt = cmp.Or(line.Doubt, readBuiltin(c))
			line.Commands = append(line.Commands, c)
		}
	}
	return line
}

// command returns what s does by itself, or nil if it only holds other statements.
func command(s *syntax.Stmt) *Command {
	c := &Command{}
	switch n := s.Cmd.(type) {
	case *syntax.CallExpr:
		c.Words = readWords(n.Args)
		for _, a := range n.Assigns {
			c.assign(a)
		}
	case *syntax.DeclClause:
		c.Words = []Word{literal(n.Variant.Value)}
		for _, a := range n.Args {
			c.assign(a)
		}
	case *syntax.ForClause:
		if loop, ok := n.Loop.(*syntax.WordIter); ok {
			c.Assignments = []Assignment{{Name: loop.Name.Value, Values: readWords(loop.Items), Input: true}}
		}
	}
	for _, r := range s.Redirs {
		c.Redirections = append(c.Redirections, new(wordReader).redirection(r))
	}
	if len(c.Words)+len(c.Assignments)+len(c.Redirections) == 0 {
		return nil
	}
	return c
}

func (c *Command) assign(a *syntax.Assign) {
	switch {
	case a.Name == nil: // an option of export or the like, or a word that is known only once it is expanded
		c.Words = append(c.Words, readWord(a.Value))
	case a.Value == nil:
		c.Assignments = append(c.Assignments, Assignment{Name: a.Name.Value})
	default:
		c.Assignments = append(c.Assignments, Assignment{Name: a.Name.Value, Values: []Word{readWord(a.Value)}})
	}
}

func (w *wordReader) redirection(r *syntax.Redirect) Redirection {
	read := Redirection{Number: 1, Mode: ToFile}
	if r.Op != syntax.Hdoc && r.Op != syntax.DashHdoc {
		w.read(r.Word.Parts, false)
		read.Target = w.word()
	}
	if strings.HasPrefix(r.Op.String(), "<") {
		read.Number = 0
	}
	if r.N != nil {
		number, err := strconv.Atoi(r.N.Value)
		if err != nil {
			number = -1 // Bash chooses one for {name}
		}
		read.Number = number
	}
	switch r.Op {
	case syntax.RdrIn:
		read.Mode = FromFile
	case syntax.RdrInOut:
		read.Mode = ToAndFromFile
	case syntax.WordHdoc:
		read.Mode = FromText
	case syntax.Hdoc, syntax.DashHdoc:
		read.Mode = FromText
		read.Target = w.document(r)
	case syntax.DplIn, syntax.DplOut:
		if read.Target.Is("-") || isNumeral(read.Target.Text) {
			read.Mode = Descriptor
		}
	}
	return read
}

// isSyntax reports whether word, at the start of a command, is something other than a program's name.
func isSyntax(word string) bool { return syntax.IsKeyword(word) || strings.Contains(word, "=") }
