package kind

import (
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/x/fold"
)

// parseAccount ignores letter case, and spaces and dashes between groups.
func parseAccount(text string) (word, refusal) {
	if holdsControl(text) {
		return "", hasControl
	}
	text = fold.Case(strings.TrimSpace(text))
	groups := strings.FieldsFunc(text, isGroupSeparator)
	if len(groups) == 0 {
		return "", "is not an account"
	}
	if text[0] == '-' { // a sign, which stands between no groups
		groups[0] = "-" + groups[0]
	}
	return word(strings.Join(groups, "")), ""
}

func isGroupSeparator(r rune) bool { return unicode.In(r, unicode.Zs, unicode.Pd) }

func accountEntry(text string, _ bool) (entry[word], error) {
	account, why := parseAccount(text)
	if why == "" && strings.Contains(text, "*") {
		why = "is a pattern, but accounts match exactly (list each one)"
	}
	if why != "" {
		return nil, why.err()
	}
	return account.listing, nil
}
