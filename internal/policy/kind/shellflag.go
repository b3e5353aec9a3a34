package kind

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A ban is an entry of a shell deny list: flags ("-exec"), a command ("git push"), or flags of one command ("git -c").
// It refuses a command that has all its parts.
type ban struct {
	words []string // the program, and words that follow it in this order
	flags []string // with their dashes
}

func parseBan(text string) (ban, error) {
	words, err := leadingWords(text)
	var b ban
	for _, w := range words {
		switch flag, setting, _ := strings.Cut(w, "="); {
		case w == "" || strings.Trim(flag, "-") == "":
			return b, errors.New("names no flag (write it as -exec or --output)")
		case w[0] == '-' && setting == "":
			b.flags = append(b.flags, flag)
		case w[0] == '-' || b.flags != nil:
			return b, errors.New("gives a flag a value (write the flag alone: it is denied with any value)")
		default:
			b.words = append(b.words, w)
		}
	}
	return b, err
}

func (b ban) check(args []argument) refusal {
	if args[0].expands != 0 {
		return "runs a command whose name is known only once it is expanded"
	}
	program := path.Base(args[0].text)
	if b.words != nil && !b.names(program, args[1:]) {
		return ""
	}
	if b.flags == nil {
		return "runs a command that is on the deny list"
	}
	why := refusal("passes a flag that is on the deny list")
	for _, flag := range b.flags {
		switch {
		case slices.ContainsFunc(args[1:], func(a argument) bool { return spells(a.text, flag, program) }), clustered(args[1:], flag, program):
		case slices.ContainsFunc(args[1:], func(a argument) bool { return a.mayBecome(flag) }):
			why = "has a word that could expand to a flag on the deny list"
		default:
			return ""
		}
	}
	return why
}

// names reports whether the command could be the one that b is about. Options may stand between its words.
func (b ban) names(program string, args []argument) bool {
	wanted := b.words[1:]
	for _, a := range args {
		if len(wanted) > 0 && a.expands != 0 && (a.expands&bySplitting != 0 || strings.HasPrefix(wanted[0], a.text[:a.fixed])) {
			wanted = nil
		} else if len(wanted) > 0 && a.text == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0 && strings.EqualFold(program, path.Base(b.words[0]))
}

// spells reports whether word is flag: with one dash or two, with a value, or abbreviated.
func spells(word, flag, program string) bool {
	word, _, _ = strings.Cut(word, "=")
	got, want := strings.TrimLeft(word, "-"), strings.TrimLeft(flag, "-")
	switch {
	case got == word || got == "":
		return false
	case got == want, program == "go" && got == "test."+want, program == "find" && got == want+"dir":
		return true
	case strings.HasPrefix(want, got): // -e is a flag of its own, and --e is short for --exec
		return strings.HasPrefix(word, "--") || len(got) > 2 && !hasOneDashWords(program)
	}
	return strings.HasPrefix(got, want) && !isLabelByte(got[len(want)]) // -Wl,value
}

// clustered reports whether each letter of a short flag, such as -c or -rf, stands in a cluster such as -xvc or -cVALUE.
func clustered(args []argument, flag, program string) bool {
	const longestCluster = len("-xyz")
	if flag[1] == '-' || len(flag) > longestCluster || hasOneDashWords(program) {
		return false
	}
	return !strings.ContainsFunc(flag[1:], func(letter rune) bool {
		if program == "tar" && len(args) > 0 && ascii.At(args[0].text, 0) != '-' && strings.ContainsRune(args[0].text, letter) {
			return false // its first cluster needs no dash
		}
		return !slices.ContainsFunc(args, func(a argument) bool {
			return ascii.At(a.text, 0) == '-' && strings.ContainsRune(a.text[1:ascii.Skip(a.text, 1, ascii.IsAlnum)], letter)
		})
	})
}

// hasOneDashWords reports whether program is known to read -count as one flag, not as five, and to take no abbreviations.
func hasOneDashWords(program string) bool {
	switch program {
	case "go", "gofmt", "find", "java", "javac", "terraform", "openssl", "ffmpeg":
		return true
	}
	return false
}

// mayBecome reports whether a could expand to flag.
func (a argument) mayBecome(flag string) bool {
	start := a.text[:a.fixed]
	switch {
	case a.expands == 0:
		return false
	case a.expands&bySplitting != 0:
		return true
	case start != "": // an operand, or a flag whose name is already complete
		return start[0] == '-' && !strings.Contains(start, "=")
	case a.expands&byVariable != 0:
		return true
	case a.expands&byBraces != 0:
		return strings.Contains(a.text, "-") || a.expands&byGlob != 0 && !strings.Contains(a.text, ".")
	}
	name, _, _ := strings.Cut(a.text, "=")
	return slices.ContainsFunc([]string{"-", "--"}, func(dashes string) bool {
		matches, err := path.Match(strings.ReplaceAll(name, "[!", "[^"), dashes+strings.TrimLeft(flag, "-"))
		return matches || err != nil
	})
}
