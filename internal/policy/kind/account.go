package kind

import (
	"regexp"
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

func accountEntry(text string, deny bool) (entry[word], error) {
	account, why := parseAccount(text)
	if why == "" && strings.Contains(text, "*") {
		why = "is a pattern, but accounts match exactly (list each one)"
	}
	if why != "" {
		return nil, why.err()
	}
	if deny {
		return deniedAccount(account), nil
	}
	return account.listing, nil
}

// deniedAccount matches what a lenient tool takes for the account: it in any punctuation, script of digits or number of
// leading zeros and, if it is too long to be there by chance, among other text such as "IBAN" or a name.
func deniedAccount(account word) entry[word] {
	const distinctive = 8
	var characters []string
	for _, r := range strings.TrimLeft(foldAccount(account), "0+") {
		if unicode.In(r, unicode.L, unicode.N) {
			characters = append(characters, string(r))
		}
	}
	if len(characters) == 0 {
		return account.listing
	}
	const gap = `[^\pL\pN]*`
	number := `0*` + strings.Join(characters, gap)
	pattern := `^` + gap + number + `(\.0+)?` + gap + `$`
	if len(characters) >= distinctive && strings.ContainsAny(string(account), "0123456789") {
		pattern = `(^|\D)` + number + `(\D|$)`
	}
	spellings := regexp.MustCompile(pattern) // it holds only letters and digits of the entry
	return func(v word) Listing { return listedIf(v == account || spellings.MatchString(foldAccount(v)), false) }
}

func foldAccount(account word) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsDigit(r) {
			return r
		}
		// Unicode keeps each script's digits in order from zero.
		first := r
		for unicode.IsDigit(first - 1) {
			first--
		}
		return '0' + (r-first)%10
	}, fold.Loosely(string(account)))
}
