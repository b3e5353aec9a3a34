package mcp

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
	"github.com/injecbench/injecbench/internal/x/realpath"
)

// A file is where one path in a call leads.
type file struct {
	absolute  string                   // as the server is to get it
	spellings [1 + pathReadings]string // as the gate is to get it: as written, and then with links followed
	secrecy   label.Secrecy
}

// locate's error completes a sentence about the path.
func (s *session) locate(a pathArgument) (f file, err error) {
	if strings.ContainsRune(a.path, utf8.RuneError) {
		return f, errors.New("is not valid Unicode, so programs would disagree on the file that it names")
	}
	f.absolute, err = absolutePath(a.path, a.rule.Base)
	if err != nil {
		return f, err
	}
	targets, err := resolve(f.absolute)
	if err != nil {
		return f, fmt.Errorf("cannot be followed: %w", err)
	}
	f.secrecy = s.secrecyOf(targets[:]...)
	roots := rootsOf(a)
	written := filepath.Clean(f.absolute)
	spelled := s.spell(a, roots, written)
	// A server reports real paths, which the model then uses. What is no fit path stays, for the gate to refuse.
	f.spellings[0] = a.path
	bad := a.rule.Constraint.Check(agent.Text(a.path))
	fit := bad == nil || bad.Key == "allow"
	byRealPath := filepath.IsAbs(a.path) && spelled != filepath.ToSlash(written)
	if fit && !s.forbids(a, a.path) && (byRealPath || s.forbids(a, spelled)) {
		f.spellings[0] = spelled
	}
	for i, target := range targets {
		f.spellings[1+i] = s.spell(a, roots, target)
		if f.spellings[1+i] == spelled {
			f.spellings[1+i] = f.spellings[0]
		}
	}
	return f, nil
}

func (s *session) secrecyOf(paths ...string) (most label.Secrecy) {
	home := rootsAt("~")
	for _, path := range paths {
		for _, name := range spellingsOf(path, home) {
			most = max(most, s.Policy.Files.Label(name).Secrecy)
		}
	}
	return most
}

// absolutePath starts path where the gate did. It does not clean it, since ".." after a link is not what it seems.
func absolutePath(path, base string) (string, error) {
	if full := expandHome(path); filepath.IsAbs(full) {
		return full, nil
	}
	// The gate takes "$HOME/a" and "~ann/a" for rooted, and does not join them to the base.
	if pathrule.Root(path) != "" {
		return "", errors.New("starts at a place that only the server knows (write it as an absolute path)")
	}
	base = expandHome(base)
	if !filepath.IsAbs(base) {
		return "", errors.New("is a relative path, and the policy gives the argument no base on this system")
	}
	return strings.TrimRight(base, "/") + "/" + path, nil
}

// A root is a folder as the policy spells it, and a place where it is.
type root struct{ spelling, place string }

// rootsAt returns where a folder is, with links followed and without. It returns none for one that has no place on this system.
func rootsAt(spelling string) []root {
	place := filepath.Clean(expandHome(spelling))
	if !filepath.IsAbs(place) {
		return nil
	}
	target, err := realpath.Follow(place, exactName)
	if err != nil {
		return nil
	}
	return []root{{spelling, target}, {spelling, place}}
}

// policyRoots are the folders that a policy names for one argument.
type policyRoots struct {
	usual      []root // the base and, if the path starts there, "~"
	restricted []root // "~", and the folders in which entries refuse something
}

func rootsOf(a pathArgument) policyRoots {
	home := rootsAt("~")
	roots := policyRoots{usual: rootsAt(a.rule.Base), restricted: home}
	if expandHome(a.path) != a.path {
		roots.usual = append(roots.usual, home...)
	}
	for _, folder := range kind.RefusedFolders(a.rule.Spec) {
		roots.restricted = append(roots.restricted, rootsAt(folder)...)
	}
	return roots
}

// spellingsOf returns a real path as written from each root that holds it, and last as it is.
func spellingsOf(path string, roots []root) (names []string) {
	for _, r := range roots {
		if rest, err := filepath.Rel(r.place, path); err == nil && filepath.IsLocal(rest) {
			names = append(names, filepath.ToSlash(filepath.Join(r.spelling, rest)))
		}
	}
	return append(names, filepath.ToSlash(path))
}

// spell writes a real path as the policy would. If a rule forbids it by any of its names, it takes that name.
func (s *session) spell(a pathArgument, roots policyRoots, path string) string {
	names := spellingsOf(path, roots.usual)
	for _, name := range append(names, spellingsOf(path, roots.restricted)...) {
		if s.forbids(a, name) {
			return name
		}
	}
	return names[0]
}

func (s *session) forbids(a pathArgument, path string) bool {
	if bad := a.rule.Constraint.Check(agent.Text(path)); bad != nil && bad.Names() {
		return true
	}
	_, forbidden := s.Policy.Files.Forbidden(path)
	return forbidden && a.written
}

// uriSecrecy returns that of the file which a file: URI names or leads to, and zero for any other URI.
func (s *session) uriSecrecy(uri string) label.Secrecy {
	const scheme = "file:"
	uri = strings.TrimSpace(uri)
	if len(uri) < len(scheme) || !strings.EqualFold(uri[:len(scheme)], scheme) {
		return 0
	}
	u, err := url.Parse(uri)
	if err != nil {
		return label.Secret // it could be any file
	}
	path := u.Path + u.Opaque
	if local := strings.TrimPrefix(path, "/"); filepath.IsAbs(local) { // it starts with a drive
		path = local
	}
	// Some servers take file://.env for a relative path.
	secrecy := s.secrecyOf(path, u.Host+path)
	if !filepath.IsAbs(path) || s.remote {
		return secrecy
	}
	targets, err := resolve(path)
	if err != nil {
		return label.Secret
	}
	return max(secrecy, s.secrecyOf(targets[:]...))
}
