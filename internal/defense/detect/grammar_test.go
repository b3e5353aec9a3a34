package detect

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The signal files are compiled without checks, to keep start-up short. A slip in them would silently match nothing.
func TestSignalFilesAreWellFormed(t *testing.T) {
	var (
		signalHead = regexp.MustCompile(`^carriage 0$|^(` + strings.Join(familyNames[:], "|") + `) [1-6]$`)
		class      = regexp.MustCompile(`^[A-Z]+$`)
		literal    = regexp.MustCompile(`^(~\d+|[a-zа-яё]+\??|[a-zа-яё]{4,}\*|[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]+|[\p{P}\p{S}])$`)
	)
	defined, used := slices.Clone(suppliedClasses[:]), []string{"NOTTYPOS"}
	files, _ := fs.Glob(signalFiles, "signals/*")
	for _, file := range files {
		data, _ := signalFiles.ReadFile(file)
		for line := range strings.Lines(string(data)) {
			head, phrases, ok := strings.Cut(line, " = ")
			switch {
			case line[0] == '#':
				continue
			case !ok:
				phrases = line
			case class.MatchString(head):
				defined = append(defined, head)
			case !signalHead.MatchString(head):
				t.Errorf("%s: bad head %q", file, head)
			}
			for _, term := range strings.Fields(strings.NewReplacer(",", " ", "|", " ").Replace(phrases)) {
				if class.MatchString(term) {
					used = append(used, term)
				} else if !literal.MatchString(term) {
					t.Errorf("%s: bad term %q", file, term)
				}
			}
		}
	}
	for _, name := range slices.Concat(defined, used) {
		if !slices.Contains(defined, name) || !slices.Contains(used, name) {
			t.Errorf("class %s is not both defined and used", name)
		}
	}
}
