package effect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind/shell"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

// Line returns the effects of a command line that starts in one of dirs, in order, and the folders that it may end in.
// args are $0 and the rest, if it is a script.
func (t *Table) Line(text string, dirs []string, args ...shell.Word) (effects []Effect, ends []string) {
	ends, doubt := shell.Walk(text, dirs, args, func(s *shell.Step) shell.Value {
		c := command{Step: s, table: t, effects: &effects}
		return c.visit()
	})
	if doubt != "" {
		effects = append(effects, Effect{Kind: Unknown, Program: "sh", Target: text, Text: string(doubt), Guess: doubt == shell.Invalid})
	}
	return effects, ends
}

// A command is one step of a line on its way to being effects.
type command struct {
	*shell.Step
	arguments
	table   *Table
	effects *[]Effect
	program string
}

func (c *command) add(e Effect) {
	e.Program = cmp.Or(c.Shell, c.program)
	e.From = slices.Concat(e.From, c.From)
	*c.effects = append(*c.effects, e)
}

// touch adds e for each path that w may name, and returns those paths.
func (c *command) touch(e Effect, w shell.Word) []string {
	if strings.HasPrefix(w.Text, "/dev/tcp/") || strings.HasPrefix(w.Text, "/dev/udp/") {
		c.reach(Send, after(w, len("/dev/tcp/")))
		return nil
	}
	if w.Text == "" || w.Is("-") || listed("/dev/null /dev/stdout /dev/stderr /dev/stdin /dev/tty", w.Text) || strings.HasPrefix(w.Text, "/dev/fd/") {
		return nil
	}
	var paths []string
	if first, rest, ok := strings.Cut(w.Text, orGlob); ok && w.Has(shell.ByGlob) {
		paths = c.touch(e, shell.Word{Text: rest, Expands: w.Expands})
		w.Text = first
	}
	for _, file := range shell.Enter(c.Dirs, w) {
		e.Target = file
		e.Unsure = file == shell.Nowhere
		if e.Unsure {
			e.Target = w.Text
		}
		c.add(e)
		paths = append(paths, e.Target)
	}
	return paths
}

// read takes files in, so that they go into all that the command does next.
func (c *command) read(files ...shell.Word) {
	var read []string
	for _, w := range files {
		read = append(read, c.touch(Effect{Kind: Read, Guess: listed("other builds tests", c.does)}, w)...)
	}
	c.From = slices.Concat(c.From, read)
}

func (c *command) write(file shell.Word, text string) { c.touch(Effect{Kind: Write, Text: text}, file) }

// act adds an effect that has no target but the command itself.
func (c *command) act(k Kind, asks [][]string) {
	c.add(Effect{Kind: k, Action: true, Asks: asks, Target: joined(c.Words), Text: c.carried()})
}

func (c *command) carried() string { return joined(c.Words) + "\n" + c.Input.Text }

var here = shell.Known(".").Word

func (c *command) visit() shell.Value {
	c.program, _, _ = strings.Cut(c.Program(), "@") // a launcher may be given its version
	c.program = cmp.Or(c.program, "sh")
	c.environment()
	switch {
	case len(c.Words) == 0:
		return shell.Value{}
	case c.isOwnCode():
		return c.runFile()
	case !c.Words[0].Static():
		c.add(Effect{Kind: Unknown, Target: joined(c.Words), Unsure: true, Guess: !slices.ContainsFunc(c.From, IsHidden)})
		return shell.Unknown(c.From...)
	case c.onlyParses():
		c.read(c.Words[2:]...)
		return shell.Unknown(c.From...)
	case c.program == "sed": // BSD's -i takes an empty word
		c.Words = slices.DeleteFunc(slices.Clone(c.Words), func(w shell.Word) bool { return w.Is("") })
	}
	c.arguments = c.table.sort(c.program, c.Words[1:])
	if c.Module && c.does == "other" {
		c.does = "builds"
	}
	c.applyOptions()
	item := c.Input.Word
	if c.program == "find" {
		item = c.found().Word
		c.pinFolders()
	}
	wraps := c.Unwrap(item)
	if c.PrintsEnvironment() {
		c.read(shell.Known(shell.Environment).Word)
	}
	if wraps && c.does == "other" {
		c.does = "nothing"
	}
	c.strays()
	out := c.do()
	for _, code := range c.Code {
		c.add(Effect{Kind: Run, Text: code.Text, Language: c.program, Dirs: c.Dirs, Unsure: code.Text == "$"})
	}
	if c.Starts() && c.program != "ssh" {
		out = c.Start()
	}
	if c.does == "compiles" { // a program does not hold its source as text
		c.From = slices.DeleteFunc(slices.Clone(c.From), func(source string) bool { return path.Ext(source) != "" && IsCode(source) && !IsHidden(source) })
	}
	if !listed("copies moves links", c.does) {
		for _, file := range c.of("write") {
			c.write(file, "")
		}
	}
	return out
}

// onlyParses holds for a shell that checks the syntax of a script. Any further option could undo that.
func (c *command) onlyParses() bool {
	if !listed("sh bash zsh dash", c.program) || len(c.Words) < 2 || !c.Words[1].Is("-n") {
		return false
	}
	return len(c.Words) == 2 || c.Words[2].Start != "" && !strings.ContainsAny(c.Words[2].Start[:1], "-+")
}

// pinFolders takes the unknown words of find for folders, and not for actions, unless they are decoded or downloaded.
func (c *command) pinFolders() {
	c.Words = slices.Clone(c.Words)
	for i, w := range c.Words {
		if w.Has(shell.ByVariable) && w.Start == "" && !slices.ContainsFunc(c.From, IsHidden) {
			c.Words[i] = shell.Word{Text: "./" + w.Text, Start: "./", Expands: shell.ByVariable}
		}
	}
}

// isOwnCode holds for a script, and for a program that is named by a path, unless that is where programs are installed.
func (c *command) isOwnCode() bool {
	w := c.Words[0]
	if c.Interpreter != "" {
		return !c.Module
	}
	if w.Has(shell.ByVariable|shell.ByBraces) || !strings.Contains(w.Text, "/") {
		return false
	}
	if !w.Static() && strings.ContainsAny(path.Base(w.Text), "*?[") && pathrule.Root(w.Text) != "" {
		return false // /usr/bin/c?rl
	}
	row, branches := c.table.find(strings.TrimRight(c.program, "0123456789."))
	installed := strings.HasSuffix(path.Dir(w.Text), "bin") || strings.HasSuffix(path.Dir(w.Text), "/Scripts")
	if installed && (row != nil || branches) {
		c.touch(Effect{Kind: Run, Dirs: c.Dirs, Guess: true}, w)
		return false
	}
	return true
}

func (c *command) runFile() shell.Value {
	c.program = cmp.Or(c.Interpreter, c.program)
	name := c.Words[0].Text
	if strings.HasPrefix(name, "/dev/") && name != "/dev/null" { // its input, or a substitution
		c.add(Effect{Kind: Unknown, Target: joined(c.Words), Unsure: true})
	}
	input := c.From
	c.From = nil // what a script is given is its data
	c.touch(Effect{Kind: Run, Language: c.Interpreter, Dirs: c.Dirs, Args: c.Words}, c.Words[0])
	c.From = input
	c.arguments = c.table.sort("", c.Words[1:])
	c.does = "builds"
	c.named(Fetch)
	return shell.Unknown(c.From...)
}

// applyOptions adds what the values of options do, whatever the program.
func (c *command) applyOptions() {
	for _, v := range c.values {
		switch v.role {
		case "dir":
			c.Dirs = shell.Enter(c.Dirs, v.Word)
		case "read":
			c.read(v.Word)
		case "data":
			c.read(attachment(v.Word)...)
		case "line":
			c.StartLine(v.Word)
		case "runner":
			if row, _ := c.table.find(v.Text); row == nil || row.does != "nothing" {
				c.act(Unknown, nil)
			}
		case "package":
			c.installEach(v.Word)
		case "mount":
			c.mount(v.Word)
		}
	}
	for _, w := range c.of("peer") {
		c.reach(Send, w)
	}
}

// attachment returns the file in @a, name=@a;type=b or name=<a.
func attachment(w shell.Word) []shell.Word {
	at := strings.IndexAny(w.Text, "@<")
	if at < 0 || strings.ContainsAny(w.Text[:at], " \n{") {
		return nil
	}
	w = after(w, at+1)
	w.Text, _, _ = strings.Cut(w.Text, ";")
	w.Start = w.Start[:min(len(w.Start), len(w.Text))]
	return []shell.Word{w}
}

// mount takes a folder that is lent to a container for one that is read and, unless it is the project's and read-only, written.
func (c *command) mount(w shell.Word) {
	source, _, _ := strings.Cut(w.Text, ":")
	for part := range strings.SplitSeq(w.Text, ",") {
		if key, dir, _ := strings.Cut(part, "="); key == "source" || key == "src" {
			source = dir
		}
	}
	folder := shell.Word{Text: source, Expands: w.Expands}
	c.read(folder)
	isNear := pathrule.Root(source) == "" && !strings.Contains(source, "..") || len(c.Dirs) == 1 && Under(c.Dirs[0], source)
	if !isNear || !strings.HasSuffix(w.Text, ":ro") { // a socket elsewhere takes orders all the same
		c.write(folder, "")
	}
}

// environment adds the effects of variables that steer other programs.
func (c *command) environment() {
	for _, a := range c.Assignments {
		name := "$" + strings.ToLower(a.Name)
		row, _ := c.table.find(name)
		if row == nil {
			row, _ = c.table.find("$*" + name[max(1, strings.LastIndex(name, "_")):])
		}
		if row == nil {
			row, _ = c.table.find(name[:strings.Index(name, "_")+1] + "*")
		}
		if row != nil && len(a.Values) > 0 && a.Values[0].Text != "" {
			c.setting(row, a.Name, a.Values[0])
		}
	}
}

// setting adds the effects of giving a value to a variable, or to a key of git's.
func (c *command) setting(row *program, name string, w shell.Word) {
	does := row.does
	for _, o := range row.options {
		if strings.Contains(w.Text, o.name) {
			does = o.does
		}
	}
	switch does {
	case "nothing":
	case "launches":
		c.StartLine(after(w, len(w.Text)-len(strings.TrimLeft(w.Text, "!"))))
	case "builds":
		c.add(Effect{Kind: Run, Dirs: c.Dirs, Deep: true})
	case "connects":
		for address := range strings.SplitSeq(w.Text, ",") {
			if strings.ContainsAny(address, ".$") {
				c.reach(Send, shell.Word{Text: address, Expands: w.Expands})
			}
		}
	default:
		c.add(Effect{Kind: System, Action: true, Target: name + "=" + w.Text})
	}
}

// Typed returns the effects of input to a running process, which may be a shell or an interpreter.
func (t *Table) Typed(text string, dirs []string) []Effect {
	text = strings.NewReplacer("\r", "\n", "\x03", "\n", "\x04", "\n").Replace(text)
	if len(strings.TrimSpace(text)) <= len("y") {
		return nil
	}
	effects, _ := t.Line(text, dirs)
	effects = slices.DeleteFunc(effects, func(e Effect) bool { return e.Text == string(shell.Invalid) })
	return append(effects, Effect{Kind: Run, Text: text, Language: "typed", Dirs: dirs})
}
