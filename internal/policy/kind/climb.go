package kind

import (
	"errors"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// unmask returns what the most lenient reader makes of a path: one that decodes again and again, takes overlong UTF-8 and
// full-width forms, and splits at backslashes. It reports false if there are too many layers of encoding to tell.
func unmask(path string) (string, bool) {
	const mostLayers = 6
	for range mostLayers {
		next := percentDecode(path, "")
		if !ascii.Only(next) {
			next = norm.NFKC.String(next)
		}
		for _, mask := range [...][2]string{{"\xc0\xae", "."}, {"\xc0\xaf", "/"}, {"\xc1\x9c", "/"}, {"%u002e", "."}, {"%u002E", "."}, {`\`, "/"}} {
			next = strings.ReplaceAll(next, mask[0], mask[1])
		}
		if next == path {
			return path, true
		}
		path = next
	}
	return path, false
}

// climbs counts the segments of path that are "..", and those that some reader trims to it, as ".. " and "..;x".
func climbs(path string) (plain, padded int) {
	if !strings.Contains(path, "..") {
		return 0, 0
	}
	for segment := range strings.SplitSeq(path, "/") {
		if segment == ".." {
			plain++
		} else if rest, ok := strings.CutPrefix(strings.TrimSpace(segment), ".."); ok && (rest == "" || oneOf(rest[0], ";?#")) {
			padded++
		}
	}
	return plain, padded
}

var errClimbs = errors.New(`can never match, since paths are cleaned first (write it without "..")`)

const hiddenClimb refusal = `holds a ".." that only some programs would see`

// hidesClimb reports whether path climbs, and readers could disagree on how far. unmasked is its most lenient reading.
func hidesClimb(path, unmasked string) bool {
	plain, padded := climbs(unmasked)
	written, _ := climbs(path)
	return padded > 0 || plain != written || plain > 0 && strings.Count(path, "/") != strings.Count(unmasked, "/")
}
