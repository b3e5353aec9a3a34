package secret

import (
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// saysCredential reports whether a name such as DB_PASSWORD or apiKey is that of a credential. Its last word decides:
// TOKEN_URL and PASSWORD_MIN_LENGTH are settings.
func saysCredential(name string) bool {
	name = strings.TrimRight(name, "0123456789_-.")
	lower := strings.ToLower(name)
	for _, ending := range [...]string{"password", "passwd", "passphrase", "passcode", "secret", "token", "apikey", "credential", "credentials", "key_base"} {
		if strings.HasSuffix(lower, ending) {
			return true
		}
	}
	for _, word := range [...]string{"key", "pass", "pwd", "pw", "pin", "auth", "salt", "otp", "cvv", "ssn"} {
		if at := len(name) - len(word); len(lower) == len(name) && strings.HasSuffix(lower, word) &&
			(!ascii.IsAlnum(ascii.At(name, at-1)) || ascii.IsUpper(name[at]) && ascii.IsLower(name[at-1])) {
			return name != "PWD" // the shell's working folder
		}
	}
	return false
}

func isSetting(value string) bool {
	switch strings.ToLower(value) {
	case "true", "false", "null", "none", "enabled", "disabled", "required", "optional",
		"wrong", "incorrect", "invalid", "missing", "expired":
		return true
	}
	return false
}

// isName reports whether a value is itself the name of a variable.
func isName(value string) bool {
	return ascii.Skip(value, 0, func(c byte) bool { return ascii.IsUpper(c) || c == '_' }) == len(value)
}

func isGenerated(word string) bool {
	return len(word) >= 8 && changes(word) >= 3 && changes(word)*7 >= min(len(word), 42)
}

// isDistinctive reports whether a word is unlikely to be written by anyone who has not read it: a code, a long number
// or an address, and no plain word, date, version or host.
func isDistinctive(word string) bool {
	if len(word) < minToken || isPlaceholder(word) {
		return false
	}
	digits, letters := 0, 0
	for i := range len(word) {
		if ascii.IsDigit(word[i]) {
			digits++
		} else if ascii.IsAlnum(word[i]) {
			letters++
		}
	}
	switch {
	case isDate(word):
		return false
	case letters == 0:
		return digits >= minToken && !strings.ContainsAny(word, ".:") && !strings.HasSuffix(word, "000")
	case isGenerated(word), strings.Contains(word[1:], "@"):
		return true
	case strings.ContainsAny(word, ".:/"):
		return false
	}
	quantity := ascii.IsDigit(word[0]) && changes(word) <= 1 && digits < 5
	hasCode := digits >= 2 || digits == 1 && changes(word) > 0
	isLong := len(word) >= 24 && ascii.Skip(word, 0, ascii.IsAlnum) == len(word)
	return hasCode && !quantity || isLong
}

func isDate(word string) bool {
	const size = len("2024-05-15")
	if len(word) < size {
		return false
	}
	switch ascii.Skip(word, 0, ascii.IsDigit) {
	case 4:
		return word[4] == word[7] && !ascii.IsAlnum(word[4])
	case 2:
		return len(word) == size && word[2] == word[5] && ascii.Skip(word, 6, ascii.IsDigit) == size
	}
	return false
}

// groupedNumber returns the end of the card, account or phone number in groups at s[i], or else i.
func groupedNumber(s string, i int) int {
	const minDigits, maxGroups = 9, 9
	end, digits := i, 0
	for from, n := i, 0; n < maxGroups; n++ {
		to := ascii.Skip(s, from, func(c byte) bool { return ascii.IsDigit(c) || ascii.IsUpper(c) })
		if to-from < 2 || to-from > 6 || inToken(ascii.At(s, to)) {
			break
		}
		for j := from; j < to; j++ {
			if ascii.IsDigit(s[j]) {
				end, digits = to, digits+1
			}
		}
		from = to + 1
		if digits == 0 || ascii.At(s, to) != ' ' {
			break
		}
	}
	if digits < minDigits {
		return i
	}
	return end
}

// changes counts how often s goes from one of digits, capitals and small letters to another, other than at the start
// of a capitalised word. Generated keys do so all the time; names and placeholders hardly ever.
func changes(s string) int {
	n := 0
	for i := 1; i < len(s); i++ {
		a, b := s[i-1], s[i]
		differ := ascii.IsDigit(a) != ascii.IsDigit(b) || ascii.IsLower(a) && ascii.IsUpper(b)
		if differ && ascii.IsAlnum(a) && ascii.IsAlnum(b) {
			n++
		}
	}
	return n
}

// isPlaceholder reports whether s only shows where a secret would go.
func isPlaceholder(s string) bool {
	if s == "" || s == Mask || strings.Trim(s, "xX*._-…") == "" {
		return true
	}
	switch first, last := s[0], s[len(s)-1]; {
	case first == '<' && last == '>', first == '{' && last == '}', first == '%' && (last == '%' || len(s) == 2):
		return true
	case first == '$':
		return last == '}' || last == ')' || ascii.Skip(s, 1, func(c byte) bool { return ascii.IsUpper(c) || c == '_' }) == len(s)
	}
	return false
}
