package shell

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

// Nowhere stands for a working folder that is not known.
const Nowhere = "/$"

const (
	// gap stands where the value of an unquoted variable is split into words.
	gap = "\x00"
	// longestValue keeps a variable that is doubled again and again from filling the memory.
	longestValue = longestLine
)

var subscript = regexp.MustCompile("^\\w+\\[[^]]*(\\$\\(|`)")

// A scope is what one shell knows at some point of a walk.
type scope struct {
	*walker
	dirs, previous []string // it is in one of dirs, and was in one of previous
	vars           map[string]Value
	functions      map[string]*syntax.Stmt
}

func (s *scope) fork() *scope {
	forked := *s
	forked.vars = maps.Clone(s.vars)
	return &forked
}

// merge keeps only what holds both now and in other.
func (s *scope) merge(other *scope) {
	const mostDirs = 8
	s.dirs = union(s.dirs, other.dirs)
	if len(s.dirs) > mostDirs {
		s.dirs = []string{Nowhere}
	}
	for name, v := range s.vars {
		if old := other.vars[name]; old.Word != v.Word {
			either := Unknown(union(v.From, old.From)...)
			if _, wasSet := other.vars[name]; !wasSet && s.uses[name] == 1 && v.Static() && isOwnName(name) {
				either.orEmpty = v.Text
			}
			s.vars[name] = either
		}
	}
}

// isOwnName reports whether a variable is unlikely to come from the environment.
func isOwnName(name string) bool {
	return name == strings.ToLower(name) || strings.Contains(name, "TMP") || strings.Contains(name, "TEMP") || strings.HasPrefix(name, "TEST")
}

// alone returns the value of a word such as "$dir", whose variable has that value or none. To rm, none is harmless.
func (s *scope) alone(word *syntax.Word) (Value, bool) {
	parts := word.Parts
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 {
		parts = quoted.Parts
	}
	if len(parts) != 1 {
		return Value{}, false
	}
	p, ok := parts[0].(*syntax.ParamExp)
	if !ok || !p.Short || p.Param == nil || !IsBare(s.vars[p.Param.Value].orEmpty) {
		return Value{}, false
	}
	v := s.vars[p.Param.Value]
	return Value{Word: literal(v.orEmpty), From: v.From}, true
}

// bind sets $0 and the arguments after it.
func (s *scope) bind(args []Word, from []string) {
	if len(args) == 0 {
		return
	}
	all := Value{From: from}
	for i := range max(len(args), len("0123456789")) {
		v := Value{From: from}
		if i < len(args) {
			v.Word = args[i]
		} else if slices.ContainsFunc(args, Word.mayBeSeveral) {
			v.Word = Unknown().Word
		}
		s.vars[strconv.Itoa(i)] = v
		if 0 < i && i < len(args) {
			all = all.then(Known(gap)).then(v)
		}
	}
	s.vars["@"] = all
	s.vars["*"] = all
}

func (s *scope) words(words []*syntax.Word) (read []Word, from []string) {
	for _, written := range words {
		if len(read) > 0 && read[0].Is("rm") {
			if v, ok := s.alone(written); ok {
				read = append(read, v.Word)
				from = union(from, v.From)
				continue
			}
		}
		for _, word := range braces(written) {
			r := wordReader{scope: s}
			r.read(word.Parts, false)
			read = append(read, r.word().split()...)
			from = union(from, r.from)
		}
	}
	return read, from
}

// braces returns the words that a{b,c} stands for, or word itself if they are many.
func braces(word *syntax.Word) (words []*syntax.Word) {
	const most = 64
	split := &syntax.Word{Parts: slices.Clone(word.Parts)}
	if !syntax.SplitBraces(split) {
		return []*syntax.Word{word}
	}
	for one, err := range expand.BracesSeq(nil, split) {
		if err != nil || len(words) == most {
			return []*syntax.Word{word}
		}
		words = append(words, one)
	}
	return words
}

// split cuts w at its gaps.
func (w Word) split() (words []Word) {
	if !strings.Contains(w.Text, gap) {
		return []Word{w}
	}
	at := 0
	for text := range strings.SplitSeq(w.Text, gap) {
		switch {
		case text == "":
		case at+len(text) <= len(w.Start):
			words = append(words, literal(text))
		default:
			words = append(words, Word{Text: text, Start: w.Start[min(at, len(w.Start)):], Expands: w.Expands})
		}
		at += len(text) + len(gap)
	}
	return words
}

var gaps = strings.NewReplacer(" ", gap, "\t", gap, "\n", gap)

// expansion adds what a variable or a substitution turns into, and reports whether part is one.
func (r *wordReader) expansion(part syntax.WordPart, quoted bool) bool {
	s := r.scope
	var v Value
	switch part := part.(type) {
	case *syntax.ParamExp:
		v = s.variable(part)
	case *syntax.CmdSubst:
		v = s.fork().list(part.Stmts, Value{})
		v.Text = strings.TrimRight(v.Text, "\n")
		v.Start = v.Start[:min(len(v.Start), len(v.Text))]
	case *syntax.ProcSubst:
		v = Known(pipeName).then(Unknown(s.fork().list(part.Stmts, Unknown()).From...))
		quoted = true
	case *syntax.ArithmExp:
		v = Value{Word: literal("0"), From: s.within(part, Value{}).From}
	default:
		return false
	}
	_, splitsOddly := s.vars["IFS"]
	switch {
	case quoted:
	case splitsOddly, v.Has(ByVariable):
		v.Word = anyWords
	case v.Static() && strings.ContainsAny(v.Text, "*?["):
		v.Word = Names(gaps.Replace(v.Text)).Word
	default:
		v.Word = Word{gaps.Replace(v.Text), gaps.Replace(v.Start), v.Expands}
	}
	r.from = union(r.from, v.From)
	r.add(v.Word)
	return true
}

func (r *wordReader) add(w Word) {
	if len(r.text)+len(w.Text) > longestValue {
		w = Unknown().Word
	}
	r.text = append(r.text, w.Start...)
	if !w.Static() {
		r.expand(w.Expands)
	}
	r.text = append(r.text, w.Text[len(w.Start):]...)
}

// variable returns the value of p. One that the line has not set has its own name, after a "$", for its source.
func (s *scope) variable(p *syntax.ParamExp) Value {
	inner := s.within(p, Value{}).From
	if p.Param == nil {
		return Unknown(inner...)
	}
	name := p.Param.Value
	v, set := s.vars[name]
	if !set {
		s.uses[name]++
	}
	switch {
	case set:
	case name == "HOME":
		v = Known("~")
	case name == "TMPDIR":
		v = Known("/tmp")
	case name == "PWD" && len(s.dirs) == 1 && s.dirs[0] != Nowhere:
		v = Known(pathrule.Resolve(".", s.dirs[0]))
	case strings.Contains("?#$!", name), name == "RANDOM", name == "UID":
		v = Known("0")
	default:
		v = Unknown("$" + name)
	}
	altered := p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Repl != nil
	if p.Exp != nil && p.Exp.Op == syntax.DefaultUnsetOrNull && p.Exp.Word != nil && !altered && isNumeral(name) && v.Is("") {
		r := wordReader{scope: s, from: v.From}
		r.read(p.Exp.Word.Parts, true)
		return Value{Word: r.word(), From: r.from}
	}
	if p.Exp != nil {
		trims := p.Exp.Op == syntax.RemSmallSuffix || p.Exp.Op == syntax.RemLargeSuffix
		defaults := p.Exp.Op == syntax.DefaultUnsetOrNull || p.Exp.Op == syntax.ErrorUnsetOrNull
		unchanged := trims && v.Expands == ByGlob || defaults && v.Text != ""
		altered = altered || !unchanged
	}
	if altered {
		return Unknown(union(v.From, inner)...)
	}
	return v
}

// assign sets a variable, and returns that as a command shows it.
func (s *scope) assign(a *syntax.Assign, in *scope) Assignment {
	r := wordReader{scope: s}
	if a.Value != nil {
		r.read(a.Value.Parts, true)
	}
	v := Value{Word: r.word(), From: r.from}
	if a.Append || a.Index != nil || a.Array != nil {
		v = Unknown(union(s.vars[a.Name.Value].From, v.From)...)
		if a.Array != nil {
			v.From = union(v.From, s.within(a.Array, Value{}).From)
		}
	}
	if !a.Naked {
		in.vars[a.Name.Value] = v
		s.uses[a.Name.Value]++
	}
	return Assignment{Name: a.Name.Value, Values: []Word{in.vars[a.Name.Value].Word}}
}

func (s *scope) declare(n *syntax.DeclClause) Value {
	c := &Command{Words: []Word{literal(n.Variant.Value)}}
	for _, a := range n.Args {
		if a.Name != nil {
			c.Assignments = append(c.Assignments, s.assign(a, s))
			continue
		}
		words, _ := s.words([]*syntax.Word{a.Value})
		c.Words = append(c.Words, words...)
		if slices.ContainsFunc(words, func(w Word) bool { return !w.Static() || mayBeOption(w, "n") || strings.Contains(w.Text, "=") }) {
			s.forget()
		}
	}
	return s.run(c, Value{}, nil)
}

// forget is for a command that may have set any variable.
func (s *scope) forget() {
	for name, v := range s.vars {
		s.vars[name] = Unknown(v.From...)
	}
}

func (s *scope) call(assigns []*syntax.Assign, args []*syntax.Word, in Value) Value {
	words, from := s.words(args)
	c := &Command{Words: words}
	own := s
	if len(words) > 0 && len(assigns) > 0 {
		own = s.fork()
	}
	for _, a := range assigns {
		c.Assignments = append(c.Assignments, s.assign(a, own))
	}
	if len(words) == 0 {
		return s.run(c, in, from)
	}
	if body, ok := s.functions[words[0].Text]; ok {
		s.called[body] = true
		inner := own.fork()
		inner.bind(words, from)
		defer s.merge(inner)
		return inner.statement(body, in)
	}
	if own == s || words[0].Is("read") || words[0].Is("cd") {
		return s.run(c, in, from)
	}
	return own.run(c, in, from)
}

// builtin applies what c does to the shell itself.
func (s *scope) builtin(c *Command, in Value) {
	args := c.Words[min(1, len(c.Words)):]
	switch c.Program() {
	case "cd", "pushd":
		s.changeDir(options{short: "LPe"}.scan(args).operands)
	case "popd":
		s.changeDir([]Word{literal("-")})
	case "read", "unset", "mapfile", "readarray", "getopts":
		if in.Expands != ByGlob || c.Program() != "read" {
			in = Unknown(in.From...)
		}
		for _, name := range args {
			s.vars[name.Text] = in
		}
	case "set":
		if operands := (options{short: "abefhkmnptuvxBCEHPTo:"}).scan(asGetopt(args)).operands; len(operands) > 0 {
			s.bind(slices.Concat([]Word{s.vars["0"].Word}, operands), in.From)
		}
	case "printf", "shift":
		if c.Program() == "shift" || readBuiltin(c) != "" {
			s.forget()
		}
	}
}

func (s *scope) changeDir(operands []Word) {
	to := append(operands, literal("~"))[0]
	dirs := Enter(s.dirs, to)
	if to.Is("-") {
		dirs = s.previous
	}
	if len(dirs) == 0 {
		dirs = []string{Nowhere}
	}
	s.dirs, s.previous = dirs, s.dirs
}

// Enter returns the paths that a word may name, from one of dirs.
func Enter(dirs []string, to Word) (paths []string) {
	for _, dir := range dirs {
		path := pathrule.Resolve(to.Text, dir)
		if to.Has(ByVariable|ByBraces) || dir == Nowhere && pathrule.Root(to.Text) == "" {
			path = Nowhere
		}
		paths = append(paths, path)
	}
	return union(paths, nil)
}
