// Package fold takes letter case out of text, in the two ways that a lopsided rule needs: [Case] for what grants,
// and [Loosely] for what restricts.
package fold

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// Case is strings.ToLower, except that it keeps letters, such as the Kelvin sign, that only look like another's capital.
func Case(s string) string {
	if ascii.Only(s) {
		return strings.ToLower(s)
	}
	return strings.Map(func(r rune) rune {
		if small := unicode.ToLower(r); unicode.ToUpper(small) == r {
			return small
		}
		return r
	}, s)
}

// Loosely drops all that a lenient program ignores: letter case, width, composition and invisible characters.
func Loosely(s string) string {
	if ascii.Only(s) {
		return strings.ToLower(s)
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKC.String(s))
}
