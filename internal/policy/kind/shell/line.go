// Package shell reads a command line into the simple commands that it may run, without running anything.
//
// A line is parsed as Bash. Wrappers such as timeout, sudo, sh -c and find -exec are unwrapped from the table in programs.go.
// Where the commands that were found may not be all that a shell would run, the line has a [Doubt].
package shell

import (
	"iter"
	"path"
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A Line is a parsed command line.
type Line struct {
	// Commands are those that the shell itself starts, in the order written, whatever list, pipe, loop or substitution holds them.
	Commands []*Command
	Doubt    Doubt // the first, or ""
	Simple   bool  // the line is its first command, with nothing around it
}

// A Command is a simple command. One with no words stands for what a statement does besides: the assignment in "A=b", the variable
// of a loop, or the redirection in "(a; b) >c".
type Command struct {
	Words        []Word
	Assignments  []Assignment
	Redirections []Redirection

	// Runs are the commands that this one starts, if it is a wrapper. A script is a command, named by its file.
	// Whatever cannot be read is one whose first word is not static.
	Runs []*Command
	Code []Word // the program text that an interpreter of another language is given

	Interpreter string // the program that is given the first word as its script
	Module      bool   // the first word names a module of that interpreter, and no file
	Shell       string // in a [Walk], the program whose redirection the command stands for

	input  *Redirection // of its wrapper
	passed []Word       // the words that Runs was made of
	item   *Word        // set in a [Walk]: what xargs or find fills in
	args   []Word       // of those lines, $0 and the rest
	lines  []string     // what a Walk has yet to follow, in place of Runs
}

// An Assignment gives a variable a value, or takes it away.
type Assignment struct {
	Name   string
	Values []Word // those that the line shows
	Input  bool   // made by for, read or unset, and not with "="
}

// A Redirection connects a command to something.
type Redirection struct {
	Number int // of the descriptor that it sets: 0 for the input
	Mode   Mode
	Target Word
}

// A Mode says what the target of a redirection is.
type Mode uint8

// The modes.
const (
	ToFile Mode = iota
	FromFile
	ToAndFromFile
	FromText   // the text of a here-document or a here-string
	Descriptor // a number, or "-"
)

// All yields every command of l, each followed by those that it runs.
func (l *Line) All() iter.Seq[*Command] {
	return func(yield func(*Command) bool) { walk(l.Commands, yield) }
}

func walk(commands []*Command, yield func(*Command) bool) bool {
	for _, c := range commands {
		if !yield(c) || !walk(c.Runs, yield) {
			return false
		}
	}
	return true
}

// Program returns the name of the program that c starts, in lower case and less its folder and ".exe". It is "" if that is not known.
func (c *Command) Program() string {
	if len(c.Words) == 0 || !c.Words[0].Static() {
		return ""
	}
	return ProgramName(c.Words[0].Text)
}

// ProgramName is [Command.Program] for a command that starts with word.
func ProgramName(word string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(word)), ".exe")
}

// Join returns the line that runs argv as one command, with each word as it is.
func Join(argv []string) string {
	quoted := make([]string, len(argv))
	for i, word := range argv {
		quoted[i] = word
		if !IsBare(word) || i == 0 && isSyntax(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// IsBare reports whether a shell reads text as one word, and changes nothing in it.
func IsBare(text string) bool {
	plain := func(c byte) bool { return ascii.IsAlnum(c) || strings.IndexByte("_-./:@%+,=", c) >= 0 }
	return text != "" && ascii.Skip(text, 0, plain) == len(text)
}
