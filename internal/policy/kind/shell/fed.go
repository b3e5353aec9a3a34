package shell

import (
	"cmp"
	"slices"
	"strings"
)

// The wrappers here fill the words of their command with names that they read or find.

// fed returns the command that xargs makes of its operands and its input.
func (c *Command) fed(a arguments) []Word {
	if len(a.operands) == 0 {
		return nil
	}
	marks := a.values("I i J replace")
	if marks == nil {
		return append(slices.Clip(a.operands), c.itemOr(anyWords))
	}
	mark := marks[len(marks)-1]
	if !mark.Static() {
		return []Word{anyWords}
	}
	return filled(a.operands, cmp.Or(mark.Text, "{}"), c.itemOr(Unknown().Word))
}

// itemOr returns the names that c is known to fill in, or else unknown.
func (c *Command) itemOr(unknown Word) Word {
	if c.item != nil && c.item.Expands == ByGlob {
		return *c.item
	}
	return unknown
}

// filled returns words in which mark stands for item.
func filled(words []Word, mark string, item Word) []Word {
	words = slices.Clone(words)
	for i, w := range words {
		before, _, found := strings.Cut(w.Text, mark)
		if !found {
			continue
		}
		if len(before) < len(w.Start) {
			w.Start = before + item.Start
		}
		w.Text = strings.ReplaceAll(w.Text, mark, item.Text)
		w.Expands |= item.Expands
		words[i] = w
	}
	return words
}

var actions = []string{"-exec", "-execdir", "-ok", "-okdir"}

// runActions adds the commands of find's -exec and its like.
func (c *Command) runActions(args []Word) {
	if mayHideAction(args) {
		c.runUnknown()
	}
	for len(args) > 0 {
		action := args[0]
		args = args[1:]
		if !slices.ContainsFunc(actions, action.Is) {
			continue
		}
		end := 0
		for end < len(args) && !endsAction(args, end) {
			end++
		}
		c.run(filled(args[:end], "{}", c.itemOr(Word{Text: "./$", Start: "./", Expands: ByVariable})), nil)
		args = args[end:]
	}
}

func endsAction(args []Word, i int) bool {
	return args[i].Is(";") || args[i].Is("+") && i > 0 && args[i-1].Is("{}")
}

// mayHideAction reports whether a word that expands could start an action, or end one before another.
func mayHideAction(args []Word) bool {
	inAction, mayHaveEnded := false, false
	for i, w := range args {
		starts := slices.ContainsFunc(actions, w.MayBe)
		switch {
		case starts && (mayHaveEnded || w.Has(BySplitting|ByBraces)):
			return true
		case endsAction(args, i):
			inAction, mayHaveEnded = false, false
		case inAction:
			mayHaveEnded = mayHaveEnded || w.MayBe(";") || w.MayBe("+")
		case starts && w.Static():
			inAction = true
		case starts && i+1 < len(args) && !isExpression(args[i+1]):
			return true
		}
	}
	return false
}

// isExpression reports whether w is a part of find's own language, which no program is named after.
func isExpression(w Word) bool { return w.Start != "" && strings.ContainsAny(w.Start[:1], "-()!") }
