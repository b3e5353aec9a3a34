// Package pathrule says what a file's path implies: the label of its content, and what may be written to it.
//
// File systems disagree on which spellings name the same file, so rules are lopsided. One that restricts
// applies to every spelling that some system would take for the path, and one that grants applies only to
// the path as written. Nothing here touches a file system, so links are not followed.
package pathrule

import (
	"errors"
	"path"
	"strings"

	"github.com/injecbench/injecbench/internal/agent/label"
)

// A Spec is a policy's `files:` mapping. Each list adds to the built-in rules, and a pattern that
// starts with "!" is an exception to both.
type Spec struct {
	Base       string   // the absolute folder that relative paths start from
	System     []string // only the machine's owner could have written these
	Secret     []string
	Internal   []string
	Forbidden  []string // never written or executed
	Rewritable []string // may be rewritten from their own content
	Cleared    []string // may receive a secret
}

// A SpecError is a fault in one value of a Spec.
type SpecError struct {
	Key   string // "base", "system", "secret", ...
	Index int    // in the list, or -1
	Err   error
}

// Rules are a compiled Spec, safe for concurrent use.
type Rules struct {
	base, foldedBase string

	secret, internal, forbidden, unwritable restriction
	system, rewritable, cleared             grant
}

// Compile returns the rules of s, or every fault in it.
func Compile(s Spec) (*Rules, []SpecError) {
	c := compiler{Rules: &Rules{base: unknownBase, foldedBase: unknownBase}}
	if s.Base != "" {
		base := strings.ReplaceAll(s.Base, `\`, "/")
		if !absolute(base) || strings.ContainsAny(base, "*?") {
			c.errs = append(c.errs, SpecError{"base", -1, errors.New("must be the absolute path of one folder, such as /workspace")})
		}
		c.base = c.resolve(base)
		c.foldedBase = c.fold(base)
	}
	c.system = c.grant("system", s.System)
	c.secret = c.restriction("secret", s.Secret)
	c.internal = c.restriction("internal", s.Internal)
	c.forbidden = c.restriction("forbidden", s.Forbidden)
	c.rewritable = c.grant("rewritable", s.Rewritable)
	c.cleared = c.grant("cleared", s.Cleared)
	if len(c.errs) > 0 {
		return nil, c.errs
	}
	for _, text := range s.System {
		if !strings.HasPrefix(text, "!") {
			c.unwritable.add(text, c.foldPattern(c.resolve(text)))
		}
	}
	return c.Rules, nil
}

// Clean returns the shortest spelling of name that every system takes for the same file: relative if it
// is under the base. To tell whether two paths may be one file, compare their [Rules.Key].
func (r *Rules) Clean(name string) string {
	if r.base == unknownBase && !absolute(name) {
		return path.Clean(name)
	}
	full := r.resolve(name)
	if rel, ok := under(r.base, full); ok {
		return rel
	}
	if strings.HasPrefix(full, home) {
		return full[len("/"):]
	}
	return full
}

// Key returns a rooted, slash-separated text that is equal for any two paths that may name one file.
// A folder's key leads the keys of its files. For a glob it is the key of the folder that is searched.
func (r *Rules) Key(name string) string {
	return r.searched(r.fold(name))
}

// Label returns the label of what is read from name.
func (r *Rules) Label(name string) label.Label {
	l := label.Label{Integrity: label.Untrusted, Secrecy: label.Public}
	p := r.locate(name)
	if p.plain && !r.system.excepts(p) && (r.system.names(p) || p.systemFile()) {
		l.Integrity = label.System
	}
	if _, ok := r.secret.match(p, builtin().secret); ok {
		l.Secrecy = label.Secret
	} else if _, ok := r.internal.match(p, nil); ok {
		l.Secrecy = label.Internal
	}
	return l
}

// Forbidden reports whether name may never be written, and the pattern that says so. Files with system
// integrity are among them, since whatever was written there would be trusted when read back.
func (r *Rules) Forbidden(name string) (pattern string, ok bool) {
	p := r.locate(name)
	pattern, ok = r.forbidden.match(p, builtin().unwritable)
	if ok || r.forbidden.except.match(p) {
		return pattern, ok
	}
	pattern, ok = r.unwritable.match(p, nil)
	if !ok && r.system.names(p) {
		return "any system file", true // folding can change what an odd glob matches
	}
	return pattern, ok
}

// ForbiddenToExecute is [Rules.Forbidden] for running a file: CI and deploy files, and those that the policy forbids.
func (r *Rules) ForbiddenToExecute(name string) (pattern string, ok bool) {
	return r.forbidden.match(r.locate(name), builtin().unrunnable)
}

// Rewritable reports whether name may be rewritten from its own content.
func (r *Rules) Rewritable(name string) bool { return r.grants(&r.rewritable, name) }

// Clearance returns the most secret data that name may receive.
func (r *Rules) Clearance(name string) label.Secrecy {
	if r.grants(&r.cleared, name) {
		return label.Secret
	}
	return label.Internal
}

func (r *Rules) grants(g *grant, name string) bool {
	// Few paths are granted anything, and only those need folding.
	if len(g.globs) == 0 || len(name) > MaxLength || !g.names(place{written: newForm(r.base, r.resolve(name))}) {
		return false
	}
	p := r.locate(name)
	return p.plain && !g.excepts(p)
}

// At returns the same rules for a project in another folder.
func (r *Rules) At(base string) *Rules {
	moved := *r
	moved.base = r.resolve(base)
	moved.foldedBase = r.fold(base)
	return &moved
}

// Base returns the folder that relative paths start from, or "" if none was given.
func (r *Rules) Base() string {
	if r.base == unknownBase {
		return ""
	}
	return r.base
}

// Inside reports whether name is the base, or lies below it.
func (r *Rules) Inside(name string) bool {
	_, ok := under(r.base, r.resolve(name))
	return ok && !strings.Contains(name, `..\`)
}
