package pathrule

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/x/fold"
)

const (
	// MaxLength is the longest path that is matched against patterns. Every restriction applies to a longer one.
	MaxLength = 4096

	// unknownBase stands one level below the root, so that a path which climbs out of it may reach any system file.
	unknownBase = "/<base>"
	home        = "/~"
)

// A place is a path in each form that rules look at.
type place struct {
	written  form   // as a case-sensitive POSIX system reads it
	readings []form // folded, as any system may read it
	rooted   bool   // it was written from the root
	plain    bool   // it names one file, the same on every system
	tooLong  bool
}

// A form is a clean path from the root, and from the base if it is inside.
type form struct {
	full, rel string
}

func newForm(base, full string) form {
	rel, _ := under(base, full)
	return form{full, rel}
}

// local returns the part of f that relative patterns see. The folders above the base are no part of it.
func (f form) local() string {
	if f.rel != "" {
		return f.rel
	}
	return f.full[len("/"):]
}

func (r *Rules) locate(name string) place {
	if len(name) > MaxLength {
		return place{tooLong: true}
	}
	p := place{written: newForm(r.base, r.resolve(name)), rooted: strings.HasPrefix(name, "/")}
	folded := r.fold(name)
	p.readings = []form{newForm(r.foldedBase, folded)}
	// In .git/hooks/a\..\..\..\b Windows climbs out of the folder, and Linux does not.
	if p.written.full != folded {
		if posix := foldHome(fold.Loosely(p.written.full)); posix != folded {
			p.readings = append(p.readings, newForm(r.foldedBase, posix))
		}
	}
	if decoded, err := url.PathUnescape(name); err == nil && decoded != name { // as a tool that takes file: URLs reads it
		p.readings = append(p.readings, newForm(r.foldedBase, r.fold(decoded)))
	}
	if folder := r.searched(folded); folder != folded {
		p.readings = append(p.readings, newForm(r.foldedBase, folder))
	}
	p.plain = len(p.readings) == 1
	return p
}

// resolve returns name cleaned and from the root.
func (r *Rules) resolve(name string) string { return resolveFrom(r.base, name) }

func resolveFrom(base, name string) string {
	if absolute(name) {
		base = ""
	}
	return Resolve(base+"/"+name, "")
}

// fold is resolve as the most lenient systems do it.
func (r *Rules) fold(name string) string {
	name, _, _ = strings.Cut(name, "\x00")
	name = fold.Loosely(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
	for _, prefix := range [...]string{"file://localhost", "file:", "//?/", "//./"} {
		name = strings.TrimPrefix(name, prefix)
	}
	if rest := strings.TrimLeft(name, "/"); hasDrive(rest) {
		name = rest[len("c:"):]
	}
	first, rest, _ := strings.Cut(name, "/")
	switch {
	case isHomeVariable(first):
		name = "~/" + rest
	case first == "$pwd", first == "${pwd}":
		name = "./" + rest
	}
	name = trimNames(name)
	if strings.HasPrefix(name, "~") {
		_, rest, _ = strings.Cut(name, "/")
		name = "/home/~/" + rest
	}
	full := resolveFrom(r.foldedBase, name)
	if strings.HasPrefix(full, "/private/") { // macOS keeps /etc, /tmp and /var there
		full = full[len("/private"):]
	}
	return foldHome(full)
}

// isHomeVariable takes a folded name.
func isHomeVariable(name string) bool {
	return slices.Contains([]string{"$home", "${home}", "%userprofile%", "$env:userprofile"}, name)
}

// Fold drops from each name of a slash-separated path or glob what some file system ignores.
func Fold(p string) string { return trimNames(fold.Loosely(p)) }

// trimNames drops what Windows ignores at the end of each name: dots, spaces, and a stream such as ::$DATA.
func trimNames(s string) string {
	if !strings.ContainsAny(s, " :") && !strings.Contains(s, "./") && !strings.HasSuffix(s, ".") {
		return s
	}
	parts := strings.Split(s, "/")
	for i, part := range parts {
		name, _, _ := strings.Cut(part, ":$")
		name = strings.TrimRight(name, ": ")
		if name != ".." {
			name = strings.TrimRight(name, ". ")
		}
		if name == "" && part != "" {
			name = "."
		}
		parts[i] = name
	}
	return strings.Join(parts, "/")
}

// foldHome takes every home folder for the same one, since "~" may be any of them.
func foldHome(full string) string {
	top, rest, _ := strings.Cut(full[len("/"):], "/")
	switch {
	case (top == "home" || top == "users") && rest != "":
		_, rest, _ = strings.Cut(rest, "/")
	case top != "root":
		return full
	}
	return path.Join(home, rest)
}

// searched returns the folder above the first wildcard of full, or full if it has none. The base is a real folder, whatever its name.
func (r *Rules) searched(full string) string {
	start := 0
	if _, ok := under(r.foldedBase, full); ok {
		start = len(r.foldedBase)
	}
	if i := firstWildcard(full[start:]); i >= 0 {
		return path.Dir(full[:start+i])
	}
	return full
}

// under returns full relative to base. The root is no base: a project there does not own /etc.
func under(base, full string) (rel string, ok bool) {
	rest, ok := strings.CutPrefix(full, base)
	switch {
	case !ok || base == "/":
		return "", false
	case rest == "":
		return ".", true
	case rest[0] == '/':
		return rest[1:], true
	default:
		return "", false
	}
}

func absolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") || hasDrive(name)
}

func hasDrive(name string) bool {
	return len(name) > 2 && name[1:3] == ":/" && unicode.IsLetter(rune(name[0]))
}

func hasWildcard(name string) bool { return firstWildcard(name) >= 0 }

func firstWildcard(name string) int {
	for i := range len(name) {
		if c := name[i]; c == '*' || c == '?' || c == '[' || c == '{' {
			return i
		}
	}
	return -1
}
