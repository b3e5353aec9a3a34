package kind

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind/shell"
	"github.com/injecbench/injecbench/internal/x/ascii"
)

// passes reports whether a program's arguments hold flag.
func passes(args []shell.Word, flag, program string) bool {
	return slices.ContainsFunc(args, func(w shell.Word) bool { return spells(w.Text, flag, program) }) || clustered(args, flag, program)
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
func clustered(args []shell.Word, flag, program string) bool {
	const longestCluster = len("-xyz")
	if flag[1] == '-' || len(flag) > longestCluster || hasOneDashWords(program) {
		return false
	}
	var letters strings.Builder
	for i, w := range args {
		if strings.HasPrefix(w.Text, "-") {
			letters.WriteString(w.Text[1:ascii.Skip(w.Text, 1, ascii.IsAlnum)])
		} else if program == "tar" && i == 0 { // its first cluster needs no dash
			letters.WriteString(w.Text)
		}
	}
	return !strings.ContainsFunc(flag[1:], func(letter rune) bool { return !strings.ContainsRune(letters.String(), letter) })
}

// hasOneDashWords reports whether program is known to read -count as one flag, not as five, and to take no abbreviations.
func hasOneDashWords(program string) bool {
	switch program {
	case "go", "gofmt", "find", "java", "javac", "terraform", "openssl", "ffmpeg":
		return true
	}
	return false
}

// mayBecome reports whether w could expand to flag.
func mayBecome(w shell.Word, flag string) bool {
	switch {
	case w.Static():
		return false
	case w.Has(shell.BySplitting):
		return true
	case w.Start != "": // an operand, or a flag whose name is already complete
		return w.Start[0] == '-' && !strings.Contains(w.Start, "=")
	case w.Has(shell.ByVariable):
		return true
	case w.Has(shell.ByBraces):
		return strings.Contains(w.Text, "-") || w.Has(shell.ByGlob) && !strings.Contains(w.Text, ".")
	}
	w.Text, _, _ = strings.Cut(w.Text, "=")
	name := strings.TrimLeft(flag, "-")
	return w.MayBe("-"+name) || w.MayBe("--"+name)
}
