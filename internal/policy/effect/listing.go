package effect

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind/shell"
)

// orGlob stands between the globs of a listing. No file's name holds it.
const orGlob = "\x01"

// found returns the names that a listing prints.
func (c *command) found() shell.Value {
	const mostGlobs = 32
	folders := c.files()
	if c.program == "find" {
		folders = c.Words[1:max(1, slices.IndexFunc(append(texts(c.Words), "-"), func(text string) bool { return strings.IndexAny(text, "-(!") == 0 }))]
	}
	if len(folders) == 0 || listed("fd fdfind locate", c.program) { // their operands may be patterns
		folders = append(folders, here)
	}
	names := c.namePatterns()
	if names == nil || len(names)*len(folders) > mostGlobs {
		names = []string{"*"}
	}
	var globs []string
	for _, w := range folders {
		switch {
		case w.Has(shell.ByVariable):
			return shell.Unknown(c.From...)
		case strings.Contains(path.Base(w.Text), "*.") && c.program != "git":
			globs = append(globs, w.Text)
		case strings.Contains(w.Text, "*.") && !strings.Contains(w.Text, "/"): // git looks for it in every folder
			globs = append(globs, "./**/"+w.Text)
		case strings.HasPrefix(w.Text, ":"), c.name == "git diff" && !slices.Contains(texts(c.Words), "--"): // a pathspec's magic, or a revision
			globs = append(globs, "./**/*")
		default:
			for _, name := range names {
				globs = append(globs, strings.TrimSuffix(w.Text, "/")+"/**/"+name)
			}
		}
	}
	return shell.Names(strings.Join(globs, orGlob))
}

var namePattern = regexp.MustCompile(`(! |-not |-o )?(-i?name|--include|-g)[ =]([^\s!/]+)`)

// namePatterns returns patterns of which each listed name matches one, or nil.
func (c *command) namePatterns() (patterns []string) {
	line := joined(c.Words)
	otherwise := strings.Count(line, " -o ") + strings.Count(line, " -or ") + strings.Count(line, " , ")
	for _, m := range namePattern.FindAllStringSubmatch(line, -1) {
		switch m[1] {
		case "-o ":
			otherwise--
			fallthrough
		case "":
			patterns = append(patterns, m[3])
		}
	}
	if otherwise > 0 || strings.Contains(line, "! (") || strings.Contains(line, "-not (") {
		return nil
	}
	return patterns
}
