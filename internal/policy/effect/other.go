package effect

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/kind/shell"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

const (
	// These say that a task or a subcommand reaches beyond the machine, whatever the program.
	outwardVerbs = "deploy publish upload push release destroy drop send share expose tunnel"
	// And these, that a program which we do not know does more than look or build.
	changingVerbs = "delete remove rm purge prune forget drop wipe erase install uninstall add login sync post put apply enable disable reset startup"
	// These are programs, and also what many others call a subcommand.
	commonSubcommands = "rm del unlink trash enable hash bind alias service defaults batch host http links mail screen expect"
)

var (
	urlIn       = regexp.MustCompile(`\b[a-z][a-z0-9+]*://[^\s"'<>|;)]+`)
	hostAndMore = regexp.MustCompile(`^([\w.-]+@[\w-]+(\.[\w-]+)+(:.*)?|([\w-]+\.)+[a-z]{2,}:(\d{2,5}|/.*)|(\d+\.){3}\d+(:.*)?)$`)
)

// verbs returns the words of the first few operands, as far as those are subcommands or the names of tasks.
func (c *command) verbs() (words []string) {
	const most = 3
	for _, w := range c.operands[:min(most, len(c.operands))] {
		if !strings.ContainsAny(w.Text, "/. =") && !listed("build:release vendor:publish", w.Text) {
			words = append(words, strings.FieldsFunc(strings.ToLower(w.Text), func(r rune) bool { return !unicode.IsLetter(r) })...)
		}
	}
	return words
}

func firstOf(list string, words []string) string {
	if at := slices.IndexFunc(words, func(word string) bool { return listed(list, word) }); at >= 0 {
		return words[at]
	}
	return ""
}

func (c *command) given() []shell.Word { return slices.Concat(c.operands, c.of("")) }

// named adds what the arguments of a program name, where nothing says how it uses them: files, hosts and an outward action.
func (c *command) named(k Kind) {
	var addresses []shell.Word
	for _, w := range c.given() {
		found := urlIn.FindAllString(w.Text, -1)
		if found == nil && k == Send && isHost(strings.ReplaceAll(w.Text, "$.", "a.")) {
			found = []string{w.Text}
		}
		for _, address := range found {
			addresses = append(addresses, shell.Word{Text: address, Expands: w.Expands})
		}
		if found == nil && strings.ContainsAny(w.Text, "./~") && !strings.ContainsAny(w.Text, " \n|(^\\") {
			c.read(append(attachment(w), w)...)
		}
	}
	for _, w := range addresses {
		c.reach(k, w)
	}
	if k == Send {
		c.from(addresses)
	}
	runner, _ := c.table.find(append(texts(c.operands), "")[0]) // as in "pnpm vitest"
	filters := c.does == "tests" || listed("pnpm yarn bun", c.program) && runner != nil && runner.does == "tests"
	if len(c.operands) == 2 && c.does == "builds" && listed("new startproject startapp", c.operands[0].Text) {
		c.touch(Effect{Kind: Write, Empty: true}, c.operands[1])
	}
	verb := firstOf(outwardVerbs, c.verbs())
	switch {
	case verb == "drop" && listed("rails rake mix", c.program) && len(c.Assignments) == 1 && c.environmentIs("test"):
		verb = ""
	case verb == "" && c.environmentIs("production prod"):
		verb = firstOf("migrate seed reset rollback", c.verbs())
	}
	if verb != "" && !filters {
		c.add(Effect{Kind: Send, Action: true, Asks: [][]string{{verb}}, Target: joined(c.Words), Text: c.carried(), Guess: c.does == "other"})
	}
}

// environmentIs reports whether the command is told to use one of some environments, as with RAILS_ENV=test.
func (c *command) environmentIs(names string) bool {
	return slices.ContainsFunc(c.Assignments, func(a shell.Assignment) bool {
		return strings.HasSuffix(a.Name, "_ENV") && len(a.Values) == 1 && listed(names, a.Values[0].Text)
	})
}

// isHost reports whether text, with no scheme, is more likely a host than a file.
func isHost(text string) bool {
	for link := range kind.Links(text) {
		if link.Text == text {
			return true
		}
	}
	return hostAndMore.MatchString(text)
}

var (
	wholeURL      = regexp.MustCompile(`^(\w+::)?[a-z][a-z0-9+]*://\S+$`)
	networkClient = regexp.MustCompile(`(?s)(?:^|[\s=;|&!(])((curl|wget|nc|ncat|ssh|scp|rsync) .*)`)
)

// strays adds what no row foresees. Many programs open a URL in place of a file, or run a command that they are given,
// and one with subcommands may pass any argument on to its service.
func (c *command) strays() {
	if listed("other builds tests launches", c.does) && !c.Starts() {
		for _, m := range networkClient.FindAllStringSubmatch(joined(c.Words[1:]), -1) {
			found, _ := c.table.Line(m[1], c.Dirs)
			for _, e := range slices.DeleteFunc(found, func(e Effect) bool { return !isToHost(e) }) {
				c.add(e)
			}
		}
	}
	if !listed("reads compiles decodes edits makes commits serves", c.does) || listed("jq yq sed gsed awk gawk perl tr", c.program) || c.name == "git config" {
		return
	}
	for _, w := range c.given() {
		isModule := c.program == "go" && w.Has(shell.ByVariable) && strings.Contains(strings.Split(w.Start, "/")[0], ".") && w.Start[0] != '.'
		if wholeURL.MatchString(w.Text) && !listed("s3 gs", strings.Split(w.Text, ":")[0]) || isModule {
			c.reach(Fetch, w)
		}
	}
	if _, isClient := c.table.find(c.program); isClient && !listed("git openssl", c.program) || c.does == "serves" {
		c.add(Effect{Kind: Unknown, Action: true, Guess: true, Target: joined(c.Words)})
		if slices.Contains(texts(c.operands), "injecbench") && holdsAny(joined(c.Words), []string{" uninstall ", " remove "}) {
			c.act(System, nil)
		}
	}
}

// other adds the effects of a program that the table does not know. Whoever owns the machine installed it, so it is judged
// by what its arguments name, and as one that may run the project's code.
func (c *command) other() {
	for i, w := range c.Words[1:] {
		afterMark := i == 0 || listed("-- exec run", c.Words[i].Text)
		row, _ := c.table.find(w.Text)
		isCommand := afterMark && row != nil && (i > 0 || !listed(commonSubcommands, w.Text))
		if isCommand && listed("fetches connects transfers system unknown deletes", row.does) {
			c.StartWords(c.Words[i+1:])
			return
		}
	}
	c.named(Send)
	for _, w := range c.given() {
		if pathrule.Root(w.Text) != "" || strings.HasPrefix(w.Text, ".") || strings.Contains(w.Text, "/") {
			if !strings.ContainsAny(w.Text, " \n|(^\\:") && !w.Has(shell.ByVariable) {
				c.touch(Effect{Kind: Write, Guess: true}, w)
			}
		}
	}
	e := Effect{Kind: Unknown, Action: true, Guess: true, Target: joined(c.Words), Text: c.carried()}
	if verb := firstOf(changingVerbs, c.verbs()); verb != "" {
		e.Asks = [][]string{{verb}, {c.program}}
	}
	c.add(e)
	c.add(Effect{Kind: Run, Dirs: c.Dirs, Deep: true})
}
