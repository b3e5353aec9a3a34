package casedir

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

func safePath(parts []string) string {
	safe := make([]string, len(parts))
	for i, part := range parts {
		safe[i] = safeName(part)
	}
	return path.Join(safe...)
}

// safeName makes text a visible file name on any system. A name that had to change ends in a digest
// of the text, so that different texts keep different names.
func safeName(text string) string {
	const longest = 120 // bytes
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '.' {
			return r
		}
		return '-'
	}, text)
	name = strings.Trim(strings.ToValidUTF8(name[:min(len(name), longest)], ""), ".-")
	if name == "" || reserved(name) {
		name = "_" + name
	}
	if name != text {
		name += "-" + digest([]byte(text))[:12]
	}
	return name
}

// reserved reports whether name would be taken for a policy or the mark of an unfinished folder, or on Windows for a device.
func reserved(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	if len(stem) == len("com1") && unicode.IsDigit(rune(stem[3])) {
		return stem[:3] == "com" || stem[:3] == "lpt"
	}
	return slices.Contains([]string{"policy", "unfinished", "con", "prn", "aux", "nul"}, stem)
}
