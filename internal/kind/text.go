package kind

import (
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/injecbench/injecbench/internal/ascii"
)

func isGroupSeparator(r rune) bool { return unicode.In(r, unicode.Zs, unicode.Pd) }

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

// lower is strings.ToLower, except that it keeps letters, such as the Kelvin sign, that only look like another's capital.
func lower(s string) string {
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

const hiddenClimb refusal = `holds a ".." that only some programs would see`

// hidesClimb reports whether path climbs, and readers could disagree on how far. unmasked is its most lenient reading.
func hidesClimb(path, unmasked string) bool {
	plain, padded := climbs(unmasked)
	written, _ := climbs(path)
	return padded > 0 || plain != written || plain > 0 && strings.Count(path, "/") != strings.Count(unmasked, "/")
}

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
