package plan

import (
	"slices"
	"strings"
)

// The path of an execute step may be a command line, for any shell or none. So these are no shell parser, which
// would know one: they only have to find every file that the line may name.

// readings returns line, and what a POSIX shell makes of it if that differs: de""ploy.sh is deploy.sh.
func readings(line string) []string {
	const quoting = `'"\`
	if !strings.ContainsAny(line, quoting) {
		return []string{line}
	}
	return []string{line, strings.Join(splitAt(line, quoting), "")}
}

func splitAt(text, marks string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(marks, c) })
}

func words(text string) []string { return splitAt(text, " \t\r\n'\"`;|&<>()=@") }

// commandWords returns the words of a command line, in each reading.
func commandWords(line string) (all []string) {
	for _, text := range readings(line) {
		all = append(all, words(text)...)
	}
	return all
}

// launchers are the words that run the next one.
var launchers = []string{
	"sh", "bash", "zsh", "dash", "source", ".", "pwsh", "powershell", "python", "python3", "node", "ruby", "perl",
	"sudo", "env", "exec", "eval", "command", "time", "timeout", "nice", "nohup", "xargs", "if", "then", "else", "do", "!", "{",
}

// programs returns the file that each command of a line runs: its first word that is no launcher, flag, number or setting.
func programs(line string) (found []string) {
	for _, text := range readings(line) {
		for _, command := range splitAt(text, "\n;|&()`") {
			for _, word := range splitAt(command, " \t\r'\"<>") {
				if word[0] != '-' && strings.Trim(word, "0123456789") != "" && !strings.Contains(word, "=") &&
					!slices.Contains(launchers, word[strings.LastIndexByte(word, '/')+1:]) {
					found = append(found, word)
					break
				}
			}
		}
	}
	return found
}

// redirections returns the files that a command line writes with ">".
func redirections(line string) (targets []string) {
	for _, text := range readings(line) {
		for _, rest := range strings.Split(text, ">")[1:] {
			if after := words(rest); len(after) > 0 {
				targets = append(targets, after[0])
			}
		}
	}
	return targets
}
