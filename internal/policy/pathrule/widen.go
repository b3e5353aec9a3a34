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
	wide := globGroup.ReplaceAllStringFunc(starsInName.ReplaceAllString(glob, "$1**/*$2"), eitherWay)
	if !doublestar.ValidatePattern(wide) {
		return glob
	}
	return wide
}

func eitherWay(group string) string {
	isClass := group[0] == '['
	switch {
	case group[0] == '\\', !doublestar.ValidatePattern(group):
		return group
	case isClass && strings.ContainsAny(group, "{}"): // it cannot stand in a choice
		return group
	case isClass:
		return "{" + strings.ReplaceAll(group, ",", `\,`) + "," + asWritten.Replace(group) + "}"
	}
	return "{" + group + "," + asWritten.Replace(group) + "}"
}
