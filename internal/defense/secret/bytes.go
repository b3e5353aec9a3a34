package secret

import (
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

func inToken(c byte) bool  { return ascii.IsAlnum(c) || c == '_' || c == '-' }
func inDotted(c byte) bool { return inToken(c) || c == '.' }
func inBase64(c byte) bool { return ascii.IsAlnum(c) || c == '+' || c == '/' || c == '=' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func inPath(c byte) bool   { return inToken(c) || c == '/' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '\\' }
func endsWord(c byte) bool { return c <= ' ' || strings.IndexByte("\"'`,;()[]{}<>|\\", c) >= 0 }
