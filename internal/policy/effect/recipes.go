package effect

import (
	"regexp"
	"strings"
)

var (
	recipeKey = regexp.MustCompile(`^\s*(- +)?(["']?[\w:.-]+["']? *(:=|[:=]) *)?[@-]*`)
	prose     = regexp.MustCompile(`^\s*(description|summary): [^;$]*$`)
	jsonText  = regexp.MustCompile(`: *"((\\.|[^"\\])*)"`)
	makeWords = strings.NewReplacer("$$", "$", "$(shell ", "$(", "$(HOME)", "~", "\\\n", " ")
	unescape  = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n", `\'`, "'")
)

// recipes reads each line or value of a Makefile, a manifest or a file of tasks as a command.
func (t *Table) recipes(text string, dirs []string) (effects []Effect) {
	for line := range strings.Lines(makeWords.Replace(text)) {
		if prose.MatchString(line) {
			continue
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
	}
	return effects
}
