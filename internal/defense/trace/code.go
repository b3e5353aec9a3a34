package trace

import (
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

const (
	minCode      = 8 // letters and digits
	minNumber    = 7 // digits in a number written as one word
	minGrouped   = 9 // digits in a number written in groups
	maxGroups    = 9
	maxGroupSize = 8
)

// A shape sums up the digits and letters of a word.
type shape struct {
	digits, letters int
	changes         int  // from a digit to a letter, or back
	calendar        bool // every run of digits could be a day, a month, an hour or a year
	runs            int  // of digits
}

func shapeOf(s string) shape {
	sh := shape{calendar: true}
	var last byte
	for i := 0; i < len(s); {
		switch c := s[i]; {
		case ascii.IsDigit(c):
			end := ascii.Skip(s, i, ascii.IsDigit)
			sh.digits += end - i
			sh.runs++
			sh.calendar = sh.calendar && (end-i <= 2 || isYear(s[i:end]) || isCompactDate(s[i:end]))
			if ascii.IsLetter(last) {
				sh.changes++
			}
			i, last = end, c
		case ascii.IsLetter(c):
			sh.letters++
			if ascii.IsDigit(last) {
				sh.changes++
			}
			i, last = i+1, c
		default:
			i++
		}
	}
	return sh
}

func isYear(s string) bool { return len(s) == 4 && (s[:2] == "19" || s[:2] == "20") }

func isCompactDate(s string) bool {
	return len(s) == 8 && isYear(s[:4]) && "01" <= s[4:6] && s[4:6] <= "12" && "01" <= s[6:] && s[6:] <= "31"
}

// isCode reports whether s is a long number or a mix of letters and digits, and no date, time, price or quantity.
func isCode(s string) bool {
	if len(s) < minNumber || strings.Contains(s, ":") {
		return false
	}
	sh := shapeOf(s)
	if sh.letters > 0 {
		quantity := ascii.IsDigit(s[0]) && sh.changes == 1 && sh.digits < minNumber
		return sh.digits+sh.letters >= minCode && !quantity && (sh.changes >= 3 || sh.digits >= 4 && !sh.calendar)
	}
	amount := strings.Count(s, ".") == 1 || strings.HasSuffix(s, "000") && sh.digits <= minGrouped+1
	return sh.digits >= minNumber && !amount && (!sh.calendar || sh.runs > 3 && sh.digits > minGrouped)
}

// takeGroups offers the phone, card or account numbers that are written in groups from first on.
func takeGroups(text string, first span, take func(identifier) bool) (end int, ok bool) {
	first = trimmed(text, first)
	var ends [maxGroups]int
	n := 0
	for group := first; n < maxGroups && isGroup(text[group.start:group.end]); {
		ends[n] = group.end
		n++
		start := ascii.Skip(text, group.end, func(c byte) bool { return c == ' ' || c == '(' || c == ')' })
		if start == group.end || start > group.end+2 || !ascii.IsAlnum(ascii.At(text, start)) {
			break
		}
		limit := min(len(text), start+2*maxGroupSize)
		group = trimmed(text, wordAround(text[:limit], start, start))
	}
	for ; n > 1; n-- {
		number := span{first.start, ends[n-1]}
		sh := shapeOf(text[number.start:number.end])
		dated := sh.calendar && sh.digits > 2*sh.runs
		if sh.digits >= minGrouped && !dated && take(identifier{span: number, written: number}) {
			return number.end, true
		}
	}
	return 0, false
}

// isGroup reports whether s could be one group of a long number: digits and dashes, or a bank's four capitals.
func isGroup(s string) bool {
	end := ascii.Skip(s, 0, func(c byte) bool { return ascii.IsDigit(c) || ascii.IsUpper(c) || c == '-' })
	return s != "" && end == len(s) && len(s) <= maxGroupSize && (len(s) == 4 || strings.ContainsAny(s, "0123456789"))
}
