package pathrule

import (
	"path"
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
	"github.com/injecbench/injecbench/internal/x/fold"
)

// Root returns the start of p that no base applies to: "/", "~", "~user", a drive, a share or a variable. It is "" if p is relative.
func Root(p string) string {
	first, _, _ := strings.Cut(p, "/")
	switch c := ascii.At(p, 0); {
	case c == '/':
		return "/"
	case strings.HasPrefix(p, `\\`):
		return p[:ascii.Skip(p, 2, func(c byte) bool { return c != '\\' && c != '/' })]
	case ascii.IsLetter(c) && ascii.At(p, 1) == ':':
		return p[:2]
	case c == '~', isVariable(first):
		return first
	}
	return ""
}

// isVariable tells $HOME, ${dir}, $(pwd), $env:Temp and %TEMP% from a file named $id.tsx.
func isVariable(name string) bool {
	switch {
	case len(name) < len("$X"):
		return false
	case name[0] == '%':
		return len(name) > len("%%") && strings.HasSuffix(name, "%")
	case name[0] != '$':
		return false
	case name[1] == '{', name[1] == '(':
		return true
	}
	return name == strings.ToUpper(name) || strings.HasPrefix(fold.Case(name), "$env:")
}

// OnWindows reports whether p starts at a drive or a share.
func OnWindows(p string) bool {
	root := Root(p)
	return ascii.At(root, 0) == '\\' || ascii.At(root, 1) == ':'
}

// Resolve joins p to base, if it is relative, and cleans it. Windows paths come back in lower case, with forward slashes.
func Resolve(p, base string) string {
	root := Root(p)
	if root == "" && base != "" {
		p = base + "/" + p
		root = Root(base)
	}
	rest := p[len(root):]
	switch {
	case root == "" || root == "/":
		p = path.Clean(p)
		if Root(p) != root {
			return "./" + p // "./~" is no home folder
		}
		return p
	case OnWindows(root):
		rest = fold.Case(strings.ReplaceAll(rest, `\`, "/"))
		if strings.HasPrefix(rest, "/") {
			rest = path.Clean(rest)
		}
		return fold.Case(root) + rest
	case root == "$HOME" || root == "${HOME}":
		root = "~"
	}
	// What lies above a home folder is unknown, so a leading ".." stays.
	rest = path.Clean("./" + rest)
	if rest == "." {
		return root
	}
	return root + "/" + rest
}
