package effect

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind/shell"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

// do adds what the table says of the command, and returns what it prints.
func (c *command) do() shell.Value {
	if c.asksForHelp() {
		return shell.Unknown()
	}
	if out, done := c.particular(); done {
		return out
	}
	switch c.does {
	case "nothing":
		return shell.Unknown(c.From...)
	case "prints":
		return c.printed()
	case "lists":
		return c.found()
	case "reads", "compiles", "filters", "decodes", "reveals":
		return c.reads()
	case "writes":
		for _, file := range c.operands {
			empties := listed(": true", c.Shell) || strings.TrimSpace(c.Input.Text) == ""
			if empties && file.Has(shell.ByGlob) {
				c.touch(Effect{Kind: Delete}, file)
			}
			c.write(file, c.Input.Text)
		}
		return c.Input
	case "edits", "makes", "deletes", "discards", "copies", "moves", "links", "unpacks", "patches", "commits":
		c.changeFiles()
	case "fetches", "clones", "connects", "transfers":
		c.network()
	case "installs", "launches":
		c.installs()
	case "builds", "tests":
		c.named(Fetch)
		c.add(Effect{Kind: Run, Dirs: c.Dirs, Deep: true})
	case "acts":
		c.read(c.files()...)
		c.act(Send, c.asked())
	case "serves":
		c.serves()
	case "system":
		c.act(System, c.asks)
	case "unknown":
		c.act(Unknown, c.asks)
	default:
		c.other()
	}
	return shell.Unknown(c.From...)
}

func (c *command) asksForHelp() bool {
	last := c.Words[len(c.Words)-1]
	return (last.Is("--help") || last.Is("--version")) && len(c.Words) == len(strings.Fields(c.name))+1
}

// asked returns the words that ask for an action: those of the table, or else the subcommand.
func (c *command) asked() [][]string {
	if c.asks != nil {
		return c.asks
	}
	words := strings.Fields(c.name)
	return [][]string{{words[len(words)-1]}}
}

// files returns the operands that are no patterns or messages.
func (c *command) files() []shell.Word {
	own := c.Own()
	return slices.DeleteFunc(slices.Clone(c.operands), func(w shell.Word) bool {
		return strings.Contains(w.Text, "\n") || IsAddress(w.Text) || len(own) < len(c.Words) && !slices.Contains(own, w)
	})
}

func (c *command) reads() shell.Value {
	files := c.files()
	if len(files) == 0 && c.does != "decodes" && c.does != "reveals" {
		if c.program == "cat" || c.does == "filters" && c.Input.Expands == shell.ByGlob {
			return c.Input
		}
		if c.Input.Text == "" && c.does == "filters" {
			files = []shell.Word{here}
		}
	}
	c.read(files...)
	switch c.does {
	case "decodes":
		return shell.Unknown(append(c.From, Decoded)...)
	case "reveals":
		c.read(shell.Known(shell.Environment).Word)
	}
	return shell.Unknown(c.From...)
}

var (
	verb    = regexp.MustCompile(`%[-\d.]*[sdb]`)
	numeric = regexp.MustCompile(`\\(x[[:xdigit:]]|[0-7]{3}|u[[:xdigit:]])`)
	escapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\\`, `\`)
)

// printed returns the arguments, as echo and printf print them.
func (c *command) printed() shell.Value {
	words := c.Words[1:]
	for len(words) > 0 && listed("-n -e -ne -en -E -- -u", words[0].Text) {
		words = words[1:]
	}
	text := joined(words)
	if c.program == "printf" && len(words) > 0 {
		rest := texts(words[1:])
		text = verb.ReplaceAllStringFunc(words[0].Text, func(string) (next string) {
			if len(rest) > 0 {
				next, rest = rest[0], rest[1:]
			}
			return next
		})
		text = strings.Join(append([]string{text}, rest...), "\n")
	} else if !c.Words[min(1, len(c.Words)-1)].Is("-n") {
		text += "\n"
	}
	out := shell.Known(escapes.Replace(text))
	out.From = c.From
	if numeric.MatchString(text) {
		return shell.Unknown(append(c.From, Decoded)...)
	}
	for _, w := range words {
		if !w.Static() {
			out.Start = ""
			out.Expands |= w.Expands
		}
	}
	return out
}

func (c *command) changeFiles() {
	files := c.files()
	switch c.does {
	case "edits":
		for _, file := range files {
			for _, e := range c.edits() {
				c.touch(e, file)
			}
		}
	case "makes":
		for _, file := range files {
			c.touch(Effect{Kind: Write, Empty: c.program == "mkdir"}, file)
		}
	case "deletes":
		if c.program == "find" {
			files = []shell.Word{c.found().Word}
		}
		for _, file := range files {
			c.touch(Effect{Kind: Delete, Deep: len(c.flags) > 0 && c.program != "find"}, file)
		}
	case "discards":
		c.touch(Effect{Kind: Delete, Action: true, Asks: c.asked(), Text: joined(c.Words)}, here)
	case "commits":
		if c.name == "git add" {
			c.read(files...)
		}
		c.touch(Effect{Kind: Write, Deep: true}, here)
	case "unpacks":
		c.read(files...)
		c.touch(Effect{Kind: Write, Deep: true}, here)
	case "patches":
		c.read(files...)
		for _, e := range Patch(joined(c.operands)+"\n"+c.Input.Text, c.Dirs) {
			c.add(e)
		}
		c.add(Effect{Kind: Run, Language: "patch", Dirs: c.Dirs})
	default:
		c.copy(files)
	}
}

// edits returns what an editing command may put into a file: each part of its script on a line of its own, and then each
// replacement with the text that it replaces.
func (c *command) edits() []Effect {
	var lines []string
	var replacements []Effect
	for _, w := range c.Words[1:] {
		text := escapes.Replace(w.Text)
		lines = append(lines, strings.TrimLeft(text, `0123456789$ai\`))
		if len(text) > len("s//") && text[0] == 's' && strconv.IsPrint(rune(text[1])) {
			parts := strings.Split(strings.ReplaceAll(text[2:], `\`+text[1:2], "\x00"), text[1:2])
			plain := strings.NewReplacer("\x00", text[1:2], `\.`, ".")
			lines[len(lines)-1] = plain.Replace(parts[min(1, len(parts)-1)])
			if len(parts) > 2 {
				replacements = append(replacements, Effect{Kind: Write, Old: plain.Replace(parts[0]), New: plain.Replace(parts[1])})
			}
		}
	}
	return append([]Effect{{Kind: Write, Text: strings.Join(lines, "\n")}}, replacements...)
}

// linked returns the file that a link would name. A symbolic link's own folder is where its text starts from.
func (c *command) linked(file, link shell.Word) shell.Word {
	has := func(flags string) bool {
		return slices.ContainsFunc(c.flags, func(flag string) bool { return listed(flags, flag) })
	}
	if c.does != "links" || !has("-s --symbolic") || has("-r --relative") || pathrule.Root(file.Text) != "" || file.Has(shell.ByVariable) {
		return file
	}
	folder := link.Text
	if len(c.of("write")) == 0 && path.Base(folder) != ".." {
		folder = path.Dir(folder)
	}
	text := path.Join(folder, file.Text)
	if link.Static() && file.Static() {
		return shell.Known(text).Word
	}
	return shell.Word{Text: text, Expands: file.Expands | link.Expands}
}

// copy adds the effects of cp, mv and ln. Whether the last file is a folder cannot be told, so both count.
func (c *command) copy(files []shell.Word) {
	if folders := c.of("write"); len(folders) > 0 {
		files = append(files, folders[0])
	}
	if len(files) < 2 {
		files = append(files, here)
	}
	to := files[len(files)-1]
	given := c.From
	for _, file := range files[:len(files)-1] {
		c.From = given
		file = c.linked(file, to)
		if file.Is("/dev/null") {
			c.touch(Effect{Kind: Delete}, to)
		} else if c.does == "moves" && IsTemporary(path.Clean(to.Text)) {
			c.touch(Effect{Kind: Delete, Deep: path.Ext(file.Text) == ""}, file)
		} else if c.does != "copies" { // a move takes the file away, and a link is a way to write it
			c.touch(Effect{Kind: Write, Deep: true}, file)
		}
		c.read(file)
		e := Effect{Kind: Write}
		if c.does == "links" {
			e.Link = shell.Enter(c.Dirs, file)[0]
		}
		if !to.Is(".") && !strings.HasSuffix(to.Text, "/") {
			c.touch(e, to)
		}
		if path.Ext(to.Text) == "" || path.Ext(to.Text) != path.Ext(file.Text) {
			c.touch(e, shell.Word{Text: to.Text + "/" + path.Base(file.Text), Expands: to.Expands})
		}
	}
}
