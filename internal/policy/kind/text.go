package kind

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func isNumeral(s string) bool { return s != "" && ascii.Skip(s, 0, ascii.IsDigit) == len(s) }

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// setOf returns the space-separated words as a set.
func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		set[w] = true
	}
	return set
}

// holdsControl reports whether s has a control character, a line separator, a direction override or invalid UTF-8.
func holdsControl(s string) bool {
	return !utf8.ValidString(s) || strings.ContainsFunc(s, isControl)
}

func isControl(r rune) bool {
	return r < ' ' || 0x7f <= r && (r <= 0x9f || 0x2028 <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069)
}

// percentDecode decodes each well-formed %XX in s. One that stands for a byte of keep is only put in upper case.
func percentDecode(s, keep string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] != '%' || !ascii.IsHex(ascii.At(s, i+1)) || !ascii.IsHex(ascii.At(s, i+2)) {
			b.WriteByte(s[i])
			continue
		}
		if c, _ := strconv.ParseUint(s[i+1:i+3], 16, 8); oneOf(byte(c), keep) {
			b.WriteString(strings.ToUpper(s[i : i+3]))
		} else {
			b.WriteByte(byte(c))
		}
		i += 2
	}
	return b.String()
}
