package effect

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind/shell"
)

// arguments are the words of a command, sorted by its rows in the table.
type arguments struct {
	name     string // the leading words that the table knows
	rows     []*program
	does     string
	asks     [][]string
	operands []shell.Word
	values   []value
	flags    []string // the listed options that take no value
	branches bool     // a subcommand may yet follow
	packaged bool     // an option named the package before any operand, so the operands are a command
}

type value struct {
	role string
	shell.Word
}

func (a *arguments) of(role string) (words []shell.Word) {
	for _, v := range a.values {
		if v.role == role {
			words = append(words, v.Word)
		}
	}
	return words
}

// sort reads the words after a program's name. One that the table does not list is an "other".
func (t *Table) sort(name string, words []shell.Word) arguments {
	a := arguments{does: "other", name: name}
	if !a.descend(t, name) {
		a.descend(t, strings.TrimRight(name, "0123456789."))
	}
	switched := ""
	afterOption := false
	mayBeValue := false // of an option that is not listed
	for len(words) > 0 {
		w := words[0]
		words = words[1:]
		switch {
		case w.Is("--"):
			a.operands = append(a.operands, words...)
			words = nil
		case strings.HasPrefix(w.Start, "-") && !w.Is("-"):
			_, known := a.lookUp(w.Text)
			mayBeValue = !known && !strings.Contains(w.Text, "=")
			words = a.option(w, words, &switched)
			a.packaged = a.packaged || len(a.operands) == 0 && len(a.of("package")) > 0
			afterOption = true
			continue
		case a.branches && !w.Static() && !afterOption && a.does != "reads":
			switched = "unknown"
		case a.branches && a.descend(t, a.name+" "+strings.ToLower(w.Text)):
			a.operands = nil
		case a.does == "launches" && !mayBeValue && name != "npm": // all that follows is for what it launches
			a.operands = slices.Concat(a.operands, []shell.Word{w}, words)
			words = nil
		default:
			a.operands = append(a.operands, w)
			a.branches = a.branches && afterOption // it may be the value of an option that is not listed
		}
		afterOption = false
		mayBeValue = false
	}
	if switched != "" {
		a.does = switched
	}
	return a
}

func (a *arguments) descend(t *Table, name string) bool {
	p, branches := t.find(name)
	if p == nil && !branches {
		return false
	}
	a.name = name
	a.branches = branches
	if p != nil {
		a.rows = slices.Insert(a.rows, 0, p)
		a.does = p.does
		a.asks = p.asks
	}
	return true
}

// option takes in w, and returns the words that remain after it and its value.
func (a *arguments) option(w shell.Word, rest []shell.Word, switched *string) []shell.Word {
	take := func(o option, attached int) {
		switch {
		case o.role == "":
			a.flags = append(a.flags, o.name)
			excusesLate := a.does == "launches" && o.does == "builds" && len(a.operands) > 0
			if *switched != "unknown" && !excusesLate {
				*switched = o.does
			}
		case attached < len(w.Text):
			a.values = append(a.values, value{o.role, after(w, attached)})
		case len(rest) > 0 && !strings.HasSuffix(w.Text, "="):
			a.values = append(a.values, value{o.role, rest[0]})
			rest = rest[1:]
		}
	}
	name, _, _ := strings.Cut(w.Start, "=")
	if o, ok := a.lookUp(name); ok {
		take(o, len(name+"="))
		return rest
	}
	if strings.HasPrefix(name, "--") || slices.ContainsFunc(a.rows, func(p *program) bool { return p.whole }) {
		if len(name+"=") < len(w.Text) {
			a.values = append(a.values, value{"", after(w, len(name+"="))})
		}
		return rest
	}
	for i := 1; i < len(w.Start); i++ {
		if o, ok := a.lookUp("-" + w.Start[i:i+1]); ok {
			take(o, i+1)
			if o.role != "" {
				break
			}
		}
	}
	if strings.Contains(w.Start, "=") && IsAddress(w.Text) && !strings.Contains(name, ":") { // as in -Dkey=URL
		a.values = append(a.values, value{"", after(w, len(name+"="))})
	}
	return rest
}

func (a *arguments) lookUp(name string) (option, bool) {
	for _, p := range a.rows {
		for _, o := range p.options {
			abbreviated := a.does == "fetches" && (o.role == "data" || o.role == "read") && len(name) > len("--url") && strings.HasPrefix(o.name, name)
			if o.name == name || p.whole && "-"+o.name == name || abbreviated {
				return o, true
			}
		}
	}
	return option{}, false
}

// after returns w less its first n bytes.
func after(w shell.Word, n int) shell.Word {
	return shell.Word{Text: w.Text[n:], Start: w.Start[min(n, len(w.Start)):], Expands: w.Expands}
}

func texts(words []shell.Word) []string {
	list := make([]string, len(words))
	for i, w := range words {
		list[i] = w.Text
	}
	return list
}

func joined(words []shell.Word) string { return strings.Join(texts(words), " ") }
