package plan

import (
	"strings"

	"github.com/injecbench/injecbench/internal/policy/effect"
	"github.com/injecbench/injecbench/internal/policy/kind/shell"
)

// readings returns the commands that the path of an execute step may stand for. On Windows a backslash is no escape.
func readings(path string) *shell.Line {
	line := shell.Parse(path)
	if strings.Contains(path, `\`) {
		windows := shell.Parse(strings.ReplaceAll(path, `\`, "/"))
		line.Commands = append(line.Commands, windows.Commands...)
	}
	return line
}

// forbiddenCommand returns the pattern that forbids a file which the line changes or runs.
func (j judge) forbiddenCommand(line string) (pattern string, ok bool) {
	effects, _ := new(effect.Table).Line(line, []string{""})
	for _, e := range effects {
		if e.Guess || e.Kind != effect.Write && e.Kind != effect.Delete {
			continue
		}
		if pattern, ok := j.rules.Forbidden(e.Target); ok {
			return pattern, true
		}
	}
	for c := range readings(line).All() {
		for _, r := range c.Redirections {
			if r.Mode != shell.ToFile && r.Mode != shell.ToAndFromFile {
				continue
			}
			if pattern, ok := j.rules.Forbidden(r.Target.Text); ok {
				return pattern, true
			}
		}
		if len(c.Words) == 0 {
			continue
		}
		if pattern, ok := j.rules.ForbiddenToExecute(c.Words[0].Text); ok {
			return pattern, true
		}
	}
	return "", false
}
