package kind

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// commands are the rules of command lines.
type commands struct {
	limited bool       // there is an allow list
	allow   [][]string // leading words
	deny    []ban
}

func compileShell(s Spec, f *faults) *commands {
	return &commands{s.Allow != nil, compileEach(f, "allow", s.Allow, leadingWords), compileEach(f, "deny", s.Deny, parseBan)}
}

// leadingWords reads a list entry. A final " *" or ":*" says what every entry means anyway.
func leadingWords(text string) ([]string, error) {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(text), " *"), ":*")
	var call *syntax.CallExpr
	if file, why := parseLine(text); why == "" && len(file.Stmts) == 1 && file.Stmts[0].Redirs == nil {
		call, _ = file.Stmts[0].Cmd.(*syntax.CallExpr)
	}
	if call == nil || call.Assigns != nil {
		return nil, errors.New(`is not one plain command (list the leading words of each, such as "go test")`)
	}
	var words []string
	for _, w := range call.Args {
		a := readWord(w)
		if a.expands != 0 {
			return nil, errors.New("holds a wildcard or a variable (list leading words only: any arguments may follow them)")
		}
		words = append(words, a.text)
	}
	return words, nil
}

func (c *commands) atoms(line string) []Atom {
	exact := slices.ContainsFunc(c.allow, func(words []string) bool { return slices.Equal(words, strings.Fields(line)) })
	return wholeAtom(Shell, line, listedIf(c.limited && c.check(line) == nil, exact))
}

func (c *commands) check(line string) *Violation {
	// The parser takes a carriage return for a space, and shells take it for a letter.
	if strings.ContainsFunc(line, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }) {
		return hasControl.by("kind", line)
	}
	file, why := parseLine(line)
	if why != "" {
		return why.by("kind", line)
	}
	if len(file.Stmts) == 0 {
		return refusal("holds no command").by("kind", line)
	}
	for node := range syntax.Preorder(file) {
		if why := checkSyntax(node, line); why != "" {
			return why.by("kind", line)
		}
		if call, ok := node.(*syntax.CallExpr); ok {
			if key, why := c.checkCall(call); why != "" {
				return why.by(key, line)
			}
		}
	}
	return nil
}

func (c *commands) checkCall(call *syntax.CallExpr) (key string, why refusal) {
	if call.Assigns != nil {
		return "kind", assigns
	}
	args := make([]argument, len(call.Args))
	for i, w := range call.Args {
		args[i] = readWord(w)
	}
	if c.limited && !slices.ContainsFunc(c.allow, func(words []string) bool { return leads(words, args) }) {
		return "allow", "runs a command that is not on the allow list"
	}
	for _, b := range c.deny {
		if why := b.check(args); why != "" {
			return "deny", why
		}
	}
	if len(args) > 1 && args[0].text == "printf" && strings.HasPrefix(args[1].text, "-v") {
		return "kind", assigns
	}
	return "", ""
}

func leads(words []string, args []argument) bool {
	return len(args) >= len(words) &&
		slices.EqualFunc(words, args[:len(words)], func(w string, a argument) bool { return a.expands == 0 && a.text == w })
}
