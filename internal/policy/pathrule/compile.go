package pathrule

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/injecbench/injecbench/internal/x/fold"
)

type compiler struct {
	*Rules
	errs []SpecError
}

func (c *compiler) restriction(key string, texts []string) (r restriction) {
	c.sort(key, texts, false, &r.loose, &r.except)
	return r
}

func (c *compiler) grant(key string, texts []string) (g grant) {
	c.sort(key, texts, true, &g.except.loose, &g.globs)
	return g
}

// sort puts each pattern of a list among those that restrict or those that grant.
func (c *compiler) sort(key string, texts []string, grants bool, restricting *loose, granting *exact) {
	for i, text := range texts {
		text, exception := strings.CutPrefix(text, "!")
		glob, err := c.cleanPattern(text)
		switch {
		case err != nil:
			c.errs = append(c.errs, SpecError{key, i, fmt.Errorf("pattern %.60q %w", text, err)})
		case grants != exception:
			// Anyone can put a file called VERSION in some folder, so trust and clearance go by the whole path.
			if !strings.Contains(text, "/") && (exception || key == "rewritable") {
				glob = "**/" + glob
			}
			*granting = append(*granting, glob)
		default:
			restricting.add(text, c.foldPattern(glob))
		}
	}
}

func (c *compiler) cleanPattern(text string) (string, error) {
	switch {
	case strings.TrimSpace(text) == "":
		return "", errors.New("is empty")
	case strings.Contains(text, `\`):
		return "", errors.New("has a backslash (separate folders with /)")
	case slices.Contains(strings.Split(text, "/"), ".."):
		return "", errors.New("climbs with .. (write the absolute path)")
	case !doublestar.ValidatePattern(text):
		return "", errors.New("is not a valid glob (look for an unclosed [ or {)")
	}
	if strings.HasSuffix(text, "/") || text == "." {
		text += "/**"
	}
	if absolute(text) {
		return c.resolve(text), nil
	}
	return path.Clean(text), nil
}

// foldPattern returns a glob for all that one which restricts may mean.
func (c *compiler) foldPattern(glob string) string {
	root := Root(glob)
	rest := strings.TrimPrefix(glob[len(root):], "/")
	switch {
	case root == "/" || isHomeVariable(fold.Loosely(root)):
		glob = c.fold(glob)
	case isVariable(root) && strings.Trim(rest, "/*") != "": // it may be any folder
		glob = fold.Loosely(rest)
	default:
		glob = fold.Loosely(glob)
	}
	return strings.TrimPrefix(Widen(glob), "**/")
}

// CheckGlob returns the fault in a glob for [Grants].
func CheckGlob(text string) error {
	_, err := (&compiler{Rules: &Rules{base: unknownBase}}).cleanPattern(text)
	return err
}

// Grants reports whether a path, as [Rules.Clean] gives it, matches one of the globs or lies below one. "~" is any home folder.
func Grants(globs []string, file string) bool {
	spellings := []string{file}
	if top, rest, _ := strings.Cut(strings.TrimPrefix(file, "/"), "/"); Root(file) == "/" {
		spellings = append(spellings, foldHome("/" + strings.ToLower(top) + "/" + rest)[len("/"):])
	}
	return slices.ContainsFunc(globs, func(glob string) bool {
		return slices.ContainsFunc(spellings, func(name string) bool {
			return Root(name) == Root(glob) && doublestar.MatchUnvalidated(strings.TrimSuffix(glob, "/")+"/**", name)
		})
	})
}
