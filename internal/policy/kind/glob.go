package kind

import (
	"errors"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const globMarks = "*?[{"

// compileGlob returns a test of cleaned, slash-separated paths.
func compileGlob(glob string) (func(path string) bool, error) {
	if !doublestar.ValidatePattern(glob) {
		return nil, errors.New("is not a valid glob (close each [ and {)")
	}
	if folder, ok := strings.CutSuffix(glob, "/**"); ok && !strings.ContainsAny(folder, globMarks+`\`) {
		return func(path string) bool {
			rest, ok := strings.CutPrefix(path, folder)
			return ok && (rest == "" || rest[0] == '/')
		}, nil
	}
	return func(path string) bool { return path == glob || doublestar.MatchUnvalidated(glob, path) }, nil
}

func escapeGlob(s string) string {
	var b strings.Builder
	for i := range len(s) {
		if oneOf(s[i], globMarks+`]}\`) {
			b.WriteByte('\\')
		}
		b.WriteByte(s[i])
	}
	return b.String()
}
