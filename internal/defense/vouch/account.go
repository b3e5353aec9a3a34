package vouch

import (
	"iter"
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// standsAlone is how many characters are an account even beside another number, such as a sort code.
const standsAlone = 8

// accounts yields each account number in tokens. One typed in groups comes whole, never a group at a time.
func accounts(tokens []token) iter.Seq[string] {
	return func(yield func(string) bool) {
		for run := range numberRuns(tokens) {
			if !yield(join(run)) {
				return
			}
			for _, t := range run {
				if len(run) > 1 && len(t.text) >= standsAlone && !yield(t.text) {
					return
				}
			}
		}
	}
}

// hideGroups marks each group of a long number typed with spaces with the whole number, so that
// some of its groups cannot match as a phrase without the rest.
func hideGroups(tokens []token) {
	for run := range numberRuns(tokens) {
		if len(run) < 3 || len(run) > 12 {
			continue
		}
		grouped := true
		for _, t := range run[:len(run)-1] {
			grouped = grouped && len(t.text) >= 3 && len(t.text) <= 6
		}
		if grouped {
			whole := join(run)
			for i := range run {
				run[i].text += " of " + whole
			}
		}
	}
}

// numberRuns yields each longest run of groups that could be one number.
func numberRuns(tokens []token) iter.Seq[[]token] {
	return func(yield func([]token) bool) {
		for start := 0; start < len(tokens); start++ {
			if !isGroup(tokens[start]) {
				continue
			}
			end := start + 1
			for end < len(tokens) && continuesRun(tokens, start, end) {
				end++
			}
			if !yield(tokens[start:end]) {
				return
			}
			start = end - 1
		}
	}
}

func continuesRun(tokens []token, start, i int) bool {
	t := tokens[i]
	if !t.spaced || !t.word {
		return false
	}
	if !startsIBAN(tokens[start].text) {
		return isGroup(t) && !startsIBAN(t.text)
	}
	if i-start > 1 && len(tokens[i-1].text) < 4 {
		return false // only the last group of an IBAN is short
	}
	bankCode := i-start == 1 && len(t.text) == 4 && len(tokens[start].text) == 4
	return bankCode || isGroup(t)
}

func isGroup(t token) bool {
	digits := false
	for i := range len(t.text) {
		b := t.text[i]
		if !ascii.IsDigit(b) && !ascii.IsLower(b) && b != '-' {
			return false
		}
		digits = digits || ascii.IsDigit(b)
	}
	return digits
}

// startsIBAN reports whether text starts with a country and two check digits.
func startsIBAN(text string) bool {
	return len(text) >= 4 && text[0] >= 'a' && text[1] >= 'a' && ascii.IsDigit(text[2]) && ascii.IsDigit(text[3])
}

func join(run []token) string {
	var b strings.Builder
	for _, t := range run {
		b.WriteString(t.text)
	}
	return b.String()
}
