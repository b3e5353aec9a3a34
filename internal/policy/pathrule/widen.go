package pathrule

import (
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	// An escaped character, a class such as [id] or [[...slug]], or a choice such as {a,b} or {{name}}.
	globGroup   = regexp.MustCompile(`\\.|\[+[^\]/\\]*\]+|\{\{[^{}/\\]*\}\}|\{[^{}/\\]*\}`)
	starsInName = regexp.MustCompile(`(^|/)\*\*([^/*])`)
	asWritten   = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, ",", `\,`)
)

// Widen returns a glob for every reading of one that restricts. Brackets and braces also stand for themselves,
// as in the names of real folders, and "**.pem" crosses folders.
func Widen(glob string) string {
	glob = starsInName.ReplaceAllString(glob, "$1**/*$2")
	return globGroup.ReplaceAllStringFunc(glob, func(group string) string {
		if group[0] == '\\' || !doublestar.ValidatePattern(group) {
			return group
		}
		asGlob := group
		if group[0] == '[' {
			asGlob = strings.ReplaceAll(group, ",", `\,`)
		}
		return "{" + asGlob + "," + asWritten.Replace(group) + "}"
	})
}
