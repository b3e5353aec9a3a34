package kind

import (
	"errors"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind/shell"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
)

// commands are the rules of command lines. The allow list is about the commands that the shell starts, and the deny list
// about those that they run as well.
type commands struct {
	limited bool       // there is an allow list
	allow   [][]string // leading words
	deny    []ban
	lines   bool // a list is always one of lines
}

func compileShell(s Spec, f *faults) *commands {
	return &commands{
		limited: s.Allow != nil,
		allow:   compileEach(f, "allow", s.Allow, leadingWords),
		deny:    compileEach(f, "deny", s.Deny, parseBan),
		lines:   namesLines(s.Name),
	}
}

// leadingWords reads a list entry. A final " *" or ":*" says what every entry means anyway.
func leadingWords(text string) ([]string, error) {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(text), " *"), ":*")
	line := shell.Parse(text)
	if !isPlain(line) {
		return nil, errors.New(`is not one plain command (list the leading words of each, such as "go test")`)
	}
	var words []string
	for _, w := range line.Commands[0].Words {
		if !w.Static() {
			return nil, errors.New("holds a wildcard or a variable (list leading words only: any arguments may follow them)")
		}
		words = append(words, w.Text)
	}
	return words, nil
}

// isPlain reports whether line is one command that has words and nothing else.
func isPlain(line *shell.Line) bool {
	if !line.Simple {
		return false
	}
	c := line.Commands[0]
	assigns := slices.ContainsFunc(c.Assignments, func(a shell.Assignment) bool { return !a.Input })
	return len(c.Words) > 0 && !assigns && c.Redirections == nil
}

func (c *commands) atoms(line string) []Atom {
	exact := slices.ContainsFunc(c.allow, func(words []string) bool { return slices.Equal(words, strings.Fields(line)) })
	return wholeAtom(Shell, line, listedIf(c.limited && c.check(line) == nil, exact))
}

func (c *commands) check(text string) *Violation {
	line := shell.Parse(text)
	if line.Doubt != "" {
		return refusal(line.Doubt).by("kind", text)
	}
	if len(line.Commands) == 0 {
		return refusal("holds no command").by("kind", text)
	}
	for _, command := range line.Commands {
		if why := checkSideEffects(command); why != "" {
			return why.by("kind", text)
		}
		if !c.allows(command.Words) {
			return refusal("runs a command that is not on the allow list").by("allow", text)
		}
	}
	return c.banned(line).by("deny", text)
}

func (c *commands) allows(words []shell.Word) bool {
	if !c.limited || len(words) == 0 {
		return true
	}
	return slices.ContainsFunc(c.allow, func(leading []string) bool {
		return len(words) >= len(leading) && slices.EqualFunc(words[:len(leading)], leading, shell.Word.Is)
	})
}

func (c *commands) banned(line *shell.Line) refusal {
	for command := range line.All() {
		if len(command.Words) == 0 {
			continue
		}
		for _, b := range c.deny {
			if why := b.check(command); why != "" {
				return why
			}
		}
	}
	return ""
}

// checkSideEffects refuses the assignments and redirections that would make an allowed command do something else.
func checkSideEffects(c *shell.Command) refusal {
	for _, a := range c.Assignments {
		if !a.Input || steersPrograms(a.Name) {
			return refusal(shell.Assigns)
		}
	}
	for _, r := range c.Redirections {
		switch {
		case r.Mode == shell.FromText, r.Mode == shell.Descriptor:
		case slices.ContainsFunc([]string{"/dev/null", "/dev/stdout", "/dev/stderr"}, r.Target.Is):
		case r.Mode != shell.FromFile:
			return "redirects to a file"
		case !isLocal(r.Target): // Bash opens a socket for /dev/tcp
			return "takes its input from a file that may lie outside the working folder"
		}
	}
	return ""
}

func isLocal(file shell.Word) bool {
	return file.Static() && pathrule.Root(file.Text) == "" && !strings.Contains(file.Text, "..")
}

// steersPrograms reports whether a shell or another program may act on a variable. Such names are in capitals, but for a few.
func steersPrograms(name string) bool {
	small := strings.ToLower(name)
	switch small {
	case "path", "cdpath", "fpath", "manpath", "mailpath", "module_path", "histchars", "auto_resume":
		return true
	}
	inCapitals := len(name) > 1 && name == strings.ToUpper(name)
	return inCapitals || strings.HasSuffix(small, "_proxy") || strings.HasPrefix(small, "npm_")
}
