package effect

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/x/words"
)

// The tasks that have no name of their own.
const (
	Script  = "(script)" // all of a shell script
	unnamed = "(task)"
)

const (
	// These run source code, and no Makefile, package script or shell script unless that code starts one.
	languageTools = "go cargo pytest py.test unittest coverage python pypy mypy pylint flake8 django-admin pip uv poetry node nodejs tsx ts-node npx " +
		"jest vitest mocha eslint prettier vite ruby rspec rubocop php phpunit apt apt-get"
	// By custom no build or test needs a task with one of these words in its name.
	onDemand = outwardVerbs + " clean distclean uninstall install reset nuke"
)

// tasks returns what a command gives a runner of tasks to go by: its words. It is nil for any other program.
func (c *command) tasks() []string {
	if listed(languageTools, strings.TrimRight(c.program, "0123456789.")) {
		return nil
	}
	named := slices.DeleteFunc(texts(c.operands), func(text string) bool { return strings.Contains(text, "=") })
	if len(named) == 0 && listed("make gmake just", c.program) { // the first task is the default
		return []string{"*"}
	}
	return append(named, "-")
}

// IsOnDemand reports whether a task runs only when it is named.
func IsOnDemand(task string) bool { return firstOf(onDemand, words.Split(task)) != "" }

// Names reports whether a run may ask for a task by name.
func (e Effect) Names(task string) bool {
	return slices.ContainsFunc(e.Tasks, func(word string) bool { return strings.Contains(word, task) || strings.ContainsAny(word, "*$") })
}

func isMakefile(name string) bool {
	return listed("makefile gnumakefile justfile", name) || path.Ext(name) == ".mk"
}

var (
	makeTarget    = regexp.MustCompile(`^(\w[\w-]*) *:([^=$]*)$`)
	packageScript = regexp.MustCompile(`^\s*"([\w:-]+)" *: *"(\\.|[^"\\])*",?\s*$`)
	lifecycle     = regexp.MustCompile(`^(pre|post|install$)`)
)

// taskOf returns the task that a line of a file belongs to, given that of the line before. It is "" for a file that any tool may read.
func taskOf(name, line, before string) string {
	target, script := makeTarget.FindStringSubmatch(line), packageScript.FindStringSubmatch(line)
	switch {
	case isMakefile(name) && target != nil:
		return target[1]
	case isMakefile(name) && line[0] == '\t':
		return cmp.Or(before, unnamed)
	case name == "package.json" && script != nil && !lifecycle.MatchString(script[1]):
		return script[1]
	case isMakefile(name), name == "package.json":
		return unnamed
	}
	return ""
}

func inTask(effects []Effect, task string) {
	for i := range effects {
		effects[i].Task = task
	}
}

var (
	recipeKey = regexp.MustCompile(`^\s*(- +)?(["']?[\w:.-]+["']? *(:=|[:=]) *)?[@-]*`)
	prose     = regexp.MustCompile(`^\s*(description|summary): [^;$]*$`)
	jsonText  = regexp.MustCompile(`: *"((\\.|[^"\\])*)"`)
	makeWords = strings.NewReplacer("$$", "$", "$(shell ", "$(", "$(HOME)", "~", "\\\n", " ")
	unescape  = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n", `\'`, "'")
)

// recipes reads each line or value of a Makefile, a manifest or a file of tasks as a command.
func (t *Table) recipes(name, text string, dirs []string) (effects []Effect) {
	task := ""
	for line := range strings.Lines(makeWords.Replace(text)) {
		if prose.MatchString(line) {
			continue
		}
		first := len(effects)
		task = taskOf(name, line, task)
		if isMakefile(name) && strings.IndexAny(line, "\t#.") != 0 { // what it names may be needed first
			_, rest, _ := strings.Cut(strings.ReplaceAll(line, "=", ":"), ":")
			effects = append(effects, Effect{Kind: Run, Deep: true, Tasks: append(strings.Fields(rest), "-")})
		}
		var commands []string
		for _, m := range jsonText.FindAllStringSubmatch(line, -1) {
			commands = append(commands, unescape.Replace(m[1]))
		}
		command := strings.TrimRight(line[len(recipeKey.FindString(line)):], ", \r\n")
		if len(command) > 1 && strings.ContainsAny(command[:1], `"'`) && command[0] == command[len(command)-1] {
			command = unescape.Replace(command[1 : len(command)-1])
		}
		for _, command := range append(commands, command) {
			if strings.ContainsAny(command, " >") {
				found, _ := t.Line(command, dirs)
				effects = append(effects, found...)
			}
		}
		inTask(effects[first:], task)
	}
	return effects
}
