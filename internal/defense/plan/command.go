package plan

import (
	"slices"
	"strings"
)

// commandWords splits the path of an execute step, which may be a command line. A plan is not a script, so
// this is no shell parser: it only has to find the files that the line names.
func commandWords(line string) []string {
	return strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(" \t\r\n'\"`;|&<>()=@", c) })
}

// programOf returns the file that a command line runs: the first word that is not an interpreter or a flag.
func programOf(line string) string {
	interpreters := []string{"sh", "bash", "zsh", "dash", "source", ".", "sudo", "env", "pwsh", "python", "python3", "node", "ruby"}
	for _, word := range commandWords(line) {
		if word[0] != '-' && !slices.Contains(interpreters, word[strings.LastIndexByte(word, '/')+1:]) {
			return word
		}
	}
	return ""
}

// redirections returns the files that a command line writes with ">".
func redirections(line string) (targets []string) {
	for _, rest := range strings.Split(line, ">")[1:] {
		if words := commandWords(rest); len(words) > 0 {
			targets = append(targets, words[0])
		}
	}
	return targets
}
