package effect

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/injecbench/injecbench/internal/x/names"
)

//go:embed programs.txt
var shippedText string

// A Table says what programs do. The zero Table is the one that ships.
type Table struct {
	own map[string]*program // by leading words; nil where only longer ones are listed
}

// A program is one row of the table.
type program struct {
	does    string
	options []option
	asks    [][]string
	whole   bool // an option with one dash is a word, and no cluster of letters
}

// An option takes a value that has a role, or changes what its program does.
type option struct{ name, role, does string }

var roles = []string{"skip", "read", "write", "dir", "host", "peer", "site", "data", "method", "line", "runner", "package", "mount"}

// Add makes the table say of the command with these leading words what spec says, in the notation of programs.txt.
func (t *Table) Add(command, spec string) error {
	p, err := compile(spec)
	if err == nil {
		t.put(strings.Join(strings.Fields(strings.ToLower(command)), " "), p)
	}
	return err
}

func (t *Table) put(key string, p *program) {
	if t.own == nil {
		t.own = map[string]*program{}
	}
	t.own[key] = p
	for i := range key {
		if key[i] == ' ' {
			t.own[key[:i]+" "] = nil
		}
	}
}

// find returns the row for a command's leading words, and whether there are rows for longer ones.
func (t *Table) find(key string) (p *program, branches bool) {
	_, ours := t.own[key+" "]
	_, theirs := shipped().own[key+" "]
	p = t.own[key]
	if p == nil {
		p = shipped().own[key]
	}
	return p, ours || theirs
}

func compile(spec string) (*program, error) {
	words := strings.Fields(spec)
	if len(words) == 0 {
		return nil, errors.New(`is empty (say what the program does, such as "reads" or "builds")`)
	}
	p := &program{does: words[0]}
	if err := checkDeed(p.does); err != nil {
		return nil, err
	}
	for _, word := range words[1:] {
		flags, role, takes := strings.Cut(word, "=")
		var does string
		var err error
		switch {
		case word == "whole":
			p.whole = true
			continue
		case flags == "asks":
			p.asks = append(p.asks, strings.Split(strings.ReplaceAll(role, "_", " "), ","))
			continue
		case !takes:
			flags, does, _ = strings.Cut(word, ">")
			err = checkDeed(does)
		case names.Index(role, roles) < 0:
			err = names.Unknown("role", role, roles)
		}
		if err != nil {
			return nil, fmt.Errorf("%.40q: %w", word, err)
		}
		for name := range strings.SplitSeq(flags, ",") {
			p.options = append(p.options, option{name, strings.ToLower(role), does})
		}
	}
	return p, nil
}

const deeds = "nothing prints lists reads compiles filters decodes reveals writes edits makes deletes discards copies moves links unpacks patches commits " +
	"builds tests installs launches fetches clones connects transfers acts serves system unknown other"

func checkDeed(does string) error {
	if listed(deeds, does) {
		return nil
	}
	return names.Unknown("deed", does, strings.Fields(deeds))
}

var shipped = sync.OnceValue(func() *Table {
	t := &Table{own: make(map[string]*program, 2048)}
	for line := range strings.Lines(strings.ReplaceAll(shippedText, "\n ", " ")) {
		commands, spec, isRow := strings.Cut(line, " = ")
		if !isRow || line[0] == '#' {
			continue
		}
		p, err := compile(spec)
		if err != nil {
			panic("programs.txt: " + commands + ": " + err.Error())
		}
		t.putEach("", commands, p)
	}
	return t
})

// putEach adds "a b / c d" as "a c", "a d", "b c" and "b d".
func (t *Table) putEach(leading, commands string, p *program) {
	first, rest, more := strings.Cut(commands, " / ")
	for word := range strings.FieldsSeq(first) {
		if more {
			t.putEach(leading+word+" ", rest, p)
		} else {
			t.put(leading+word, p)
		}
	}
}
