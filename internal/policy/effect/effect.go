// Package effect says what a command line, a patch or a piece of code would do, without running it: which files it reads,
// writes and deletes, which hosts it reaches, what it installs and what it runs. It judges nothing.
//
// What each program does is data. programs.txt holds it and explains its notation, and a policy can add to it.
package effect

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind/shell"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
	"github.com/injecbench/injecbench/internal/x/names"
)

// A Kind is a kind of effect.
type Kind uint8

// The kinds.
const (
	Unknown Kind = iota
	Read
	Write
	Delete
	Fetch
	Send
	Install
	Run
	System
)

// Kinds spells the kinds.
var Kinds = names.Enum[Kind]{What: "effect", Words: []string{"unknown", "read", "write", "delete", "fetch", "send", "install", "run", "system"}}

func (k Kind) String() string { return Kinds.String(k) }

// An Effect is one thing that a call would do.
type Effect struct {
	Kind     Kind
	Program  string
	Target   string       // a path, an address or a package; of an action, its leading words
	Text     string       // what is written, run or sent, as far as the call shows it
	Old, New string       // of an edit, what it replaces and by what
	From     []string     // what else goes into it: files, addresses, $VARIABLES and [Decoded]
	Dirs     []string     // of a Run, where it starts
	Args     []shell.Word // of a Run, $0 and the rest
	Language string       // of a Run, the interpreter, if one is named

	// An Action has no target to vouch for, such as a push to the project's own remote. The user asks for one
	// with a word from each list of Asks.
	Action bool
	Asks   [][]string
	Site   string // of an action on a code host, the repository that it names

	Link     string // of a Write that makes a link, the path that it leads to
	Registry string // of an Install

	Deep   bool   // it takes in whole folders
	Unsure bool   // a part of the target is known only as it runs
	Guess  bool   // the target is named, and may not be used in this way
	Empty  bool   // of a Write: it only makes a folder
	Page   bool   // of a Fetch, only the model gets the answer; of a Send, only the page that is open gets the text
	Leaves bool   // a browser leaves the page that was open
	Via    string // the code that the effect was found in, if it is not the call's own
}

// Decoded is the source of what a program has decoded or rearranged, so that the call does not show it.
const Decoded = "$(decoded)"

// Imported is the language of a run that installs whatever the project's source imports.
const Imported = "imports"

// IsAddress tells a source that was downloaded from the others.
func IsAddress(source string) bool { return strings.Contains(source, "://") }

// IsHidden reports whether the content of a source is an outsider's, or cannot be seen.
func IsHidden(source string) bool { return source == Decoded || IsAddress(source) }

// On returns the effects of a kind on a file, as a tool names it from one of dirs.
func On(k Kind, file string, dirs []string) (effects []Effect) {
	for _, path := range shell.Enter(dirs, shell.Known(file).Word) {
		effects = append(effects, Effect{Kind: k, Target: path, Unsure: path == shell.Nowhere})
	}
	return effects
}

// Under reports whether a clean path is folder, or lies below it.
func Under(folder, path string) bool {
	if folder == "." {
		return pathrule.Root(path) == "" && !Under("..", path)
	}
	return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
}

func holdsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func listed(list, word string) bool {
	return word != "" && strings.Contains(" "+list+" ", " "+word+" ")
}
