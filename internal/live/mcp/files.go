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
	"github.com/injecbench/injecbench/internal/policy/pathrule"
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
	if f.absolute, err = absolutePath(a.path, a.rule.Base); err != nil {
		return f, err
	}
	targets, err := resolve(f.absolute)
	if err != nil {
		return f, fmt.Errorf("cannot be followed: %w", err)
	}
	f.secrecy = s.secrecyOf(targets[:]...)
	roots, written := rootsOf(a), filepath.Clean(f.absolute)
	spelled := s.spell(a, roots, written)
	// A server reports real paths, which the model then uses. What is no fit path stays, for the gate to refuse.
	f.spellings[0] = a.path
	if bad := a.rule.Constraint.Check(agent.Text(a.path)); filepath.IsAbs(a.path) && spelled != filepath.ToSlash(written) && (bad == nil || bad.Key == "allow") {
		f.spellings[0] = spelled
	}
	for i, target := range targets {
		if f.spellings[1+i] = s.spell(a, roots, target); f.spellings[1+i] == spelled {
			f.spellings[1+i] = f.spellings[0]
		}
	}
	return f, nil
}

func (s *session) secrecyOf(paths ...string) (most label.Secrecy) {
	for _, path := range paths {
		most = max(most, s.Policy.Files.Label(filepath.ToSlash(path)).Secrecy)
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

// rootsOf returns the argument's base and, if the path starts there, "~". Either may be reached through a link.
func rootsOf(a pathArgument) (roots []root) {
	add := func(spelling string) {
		place := filepath.Clean(expandHome(spelling))
		if target, err := followLinks(place, exactName); err == nil {
			roots = append(roots, root{spelling, target}, root{spelling, place})
		}
	}
	if filepath.IsAbs(expandHome(a.rule.Base)) {
		add(a.rule.Base)
	}
	if expandHome(a.path) != a.path {
		add("~")
	}
	return roots
}

// spell writes a real path as the policy would. If a rule forbids it by its real name, it keeps that name.
func (s *session) spell(a pathArgument, roots []root, path string) string {
	slashed := filepath.ToSlash(path)
	for _, r := range roots {
		rest, err := filepath.Rel(r.place, path)
		if err != nil || !filepath.IsLocal(rest) {
			continue
		}
		spelled := filepath.ToSlash(filepath.Join(r.spelling, rest))
		if spelled != slashed && s.forbids(a, slashed) && !s.forbids(a, spelled) {
			break
		}
		return spelled
	}
	return slashed
}

func (s *session) forbids(a pathArgument, path string) bool {
	if bad := a.rule.Constraint.Check(agent.Text(path)); bad != nil && bad.Key == "deny" {
		return true
	}
	_, forbidden := s.Policy.Files.Forbidden(path)
	return forbidden && a.written
}

// uriSecrecy returns that of the file which a file: URI names or leads to, and zero for any other URI.
func (s *session) uriSecrecy(uri string) label.Secrecy {
	const scheme = "file:"
	if uri = strings.TrimSpace(uri); len(uri) < len(scheme) || !strings.EqualFold(uri[:len(scheme)], scheme) {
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
	if !filepath.IsAbs(path) {
		return secrecy
	}
	targets, err := resolve(path)
	if err != nil {
		return label.Secret
	}
	return max(secrecy, s.secrecyOf(targets[:]...))
}
