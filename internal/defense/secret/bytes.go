package secret

import (
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

func inToken(c byte) bool    { return ascii.IsAlnum(c) || c == '_' || c == '-' }
func inDotted(c byte) bool   { return inToken(c) || c == '.' }
func inBase64(c byte) bool   { return ascii.IsAlnum(c) || c == '+' || c == '/' || c == '=' }
func isNoLetter(c byte) bool { return !ascii.IsLetter(c) }
func isBlank(c byte) bool    { return c == ' ' || c == '\t' }
func inPath(c byte) bool     { return inToken(c) || c == '/' }
func isQuote(c byte) bool    { return c == '"' || c == '\'' || c == '\\' }
func endsWord(c byte) bool   { return c <= ' ' || strings.IndexByte("\"'`,;()[]{}<>|\\", c) >= 0 }
func isGap(r rune) bool      { return r > 'z' || !ascii.IsAlnum(byte(r)) }

// isEscape reports whether s[i] is the letter of \n, \r or \t.
func isEscape(s string, i int) bool {
	return ascii.At(s, i-1) == '\\' && strings.IndexByte("nrt", s[i]) >= 0
}

func inAnyBase64(c byte) bool { return inBase64(c) || inToken(c) }
