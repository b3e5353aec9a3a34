package shell

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// options are those of one program, which reads them as getopt does.
type options struct {
	short    string // letters: ":" follows one that takes a value, and "?" one whose value, if any, is attached
	long     string // names, between spaces: "=" follows one that takes a value
	anywhere bool   // they may follow operands
	last     string // the names, between spaces, of those that end the options
}

// An option is one that was given.
type option struct {
	name  string // its letter or its full name, with no dashes
	value Word
	word  Word // that holds the value, perhaps after the name
}

// arguments are the words after a program's name, sorted.
type arguments struct {
	options  []option
	operands []Word
	unsure   bool // an option is unknown, or its value may be several words: the operands may start elsewhere
}

// values returns those of the options that have one of the names.
func (a arguments) values(names string) (values []Word) {
	for _, o := range a.options {
		if listed(names, o.name) {
			values = append(values, o.value)
		}
	}
	return values
}

func (a arguments) has(names string) bool { return a.values(names) != nil }

func listed(names, name string) bool { return slices.Contains(strings.Fields(names), name) }

func (o options) scan(words []Word) arguments {
	var a arguments
	for len(words) > 0 {
		w := words[0]
		isOption := strings.HasPrefix(w.Start, "-") && !w.Is("-")
		if !isOption && !o.anywhere {
			break
		}
		words = words[1:]
		if w.Is("--") {
			break
		}
		if !isOption {
			a.operands = append(a.operands, w)
			continue
		}
		wantsValue := o.read(w, &a)
		given := &a.options[len(a.options)-1]
		given.word = w
		if wantsValue && len(words) > 0 {
			given.value = words[0]
			given.word = words[0]
			words = words[1:]
		}
		isAttachedGlob := given.word == w && w.Expands == ByGlob // whatever it matches starts with the same option
		a.unsure = a.unsure || given.word.mayBeSeveral() && !isAttachedGlob
		if listed(o.last, given.name) {
			break
		}
	}
	a.operands = append(a.operands, words...)
	return a
}

// read adds the options in w to a, at least one, and reports whether the next word is the value of the last.
func (o options) read(w Word, a *arguments) (wantsValue bool) {
	if strings.HasPrefix(w.Start, "--") {
		return o.readLong(w.from(len("--")), a)
	}
	for i := 1; i < len(w.Start); i++ {
		letter := w.Start[i : i+1]
		at := strings.Index(o.short, letter)
		a.unsure = a.unsure || at < 0
		mark := ascii.At(o.short, at+1)
		if mark == ':' || mark == '?' {
			value := w.from(i + 1)
			a.options = append(a.options, option{name: letter, value: value})
			return mark == ':' && value.Text == ""
		}
		a.options = append(a.options, option{name: letter})
	}
	if !w.Static() {
		a.unsure = true
		a.options = append(a.options, option{})
	}
	return false
}

func (o options) readLong(w Word, a *arguments) (wantsValue bool) {
	name, _, attached := strings.Cut(w.Start, "=")
	spec := o.complete(name)
	given := option{name: strings.TrimSuffix(spec, "=")}
	if attached {
		given.value = w.from(len(name + "="))
	} else if spec == "" || !w.Static() {
		a.unsure = true
	}
	a.options = append(a.options, given)
	return !attached && strings.HasSuffix(spec, "=")
}

// complete returns the entry of o.long that name spells or abbreviates, or "".
func (o options) complete(name string) (found string) {
	for spec := range strings.FieldsSeq(o.long + " help version") {
		if strings.TrimSuffix(spec, "=") == name {
			return spec
		}
		if found == "" && strings.HasPrefix(spec, name) {
			found = spec
		}
	}
	return found
}

// asGetopt respells the options of a shell: it takes +e as well as -e, and gives -o the next word from anywhere in a cluster.
func asGetopt(args []Word) (respelt []Word) {
	for i := 0; i < len(args); i++ {
		w := args[i]
		if strings.HasPrefix(w.Start, "--") {
			respelt = append(respelt, w)
			continue
		}
		if !w.Static() || !shellCluster.MatchString(w.Text) {
			return append(respelt, args[i:]...)
		}
		for _, letter := range w.Text[1:] {
			respelt = append(respelt, literal("-"+string(letter)))
			if unicode.ToLower(letter) == 'o' && i+1 < len(args) {
				i++
				respelt = append(respelt, args[i])
			}
		}
	}
	return respelt
}

var shellCluster = regexp.MustCompile(`^(-[a-zA-Z]+|\+[a-zA-Z]*)$`)
