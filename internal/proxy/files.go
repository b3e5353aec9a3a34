package proxy

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/kind"
	"github.com/injecbench/injecbench/internal/label"
	"github.com/injecbench/injecbench/internal/policy"
)

// A file is where one path in a call leads.
type file struct {
	absolute string               // as the server is to get it
	readings [pathReadings]string // with links followed, in the policy's spelling; as written, if they change nothing
	secrecy  label.Secrecy
}

// placeFiles makes each path in c absolute, so that the server cannot start it anywhere else than the
// gate did, and finds the calls that c amounts to on this file system.
func (s *session) placeFiles(c *call) (err error) {
	params, tool, files := c.message.get("params"), s.Policy.Tool(c.Name), map[[2]string]file{}
	rewrite := func(pick func(file) string) node {
		return rewriteArguments(params.get("arguments"), tool, func(path, base string) string {
			f, known := files[[2]string{path, base}]
			if !known && err == nil {
				if f, err = s.locate(path, base); err != nil {
					err = fmt.Errorf("%.200q %w", s.gate.Redact(path), err)
				}
				files[[2]string{path, base}], c.secrecy = f, max(c.secrecy, f.secrecy)
			}
			return pick(f)
		})
	}
	absolute := rewrite(func(f file) string { return f.absolute })
	if err != nil || len(files) == 0 {
		return err
	}
	if absolute.raw == nil {
		c.message = c.message.with("params", params.with("arguments", absolute))
	}
	seen := []string{string(params.get("arguments").raw)}
	for i := range pathReadings {
		arguments := rewrite(func(f file) string { return f.readings[i] }).bytes()
		if slices.Contains(seen, string(arguments)) {
			continue
		}
		seen = append(seen, string(arguments))
		reading := c.Call
		if reading.Arguments, err = agent.ParseArguments(arguments); err != nil {
			return err
		}
		c.readings = append(c.readings, reading)
	}
	return nil
}

type pathEdit func(path, base string) string

// rewriteArguments edits each argument that is of kind path, or that the policy names as a key of the file store.
func rewriteArguments(arguments node, tool *policy.Tool, edit pathEdit) node {
	return rewriteChildren(arguments, func(argument node) node {
		rule, isFile := tool.Arguments.Get(argument.key), false
		for _, access := range []*policy.Access{tool.Reads, tool.Writes} {
			isFile = isFile || access != nil && *access == policy.Access{Store: policy.FileStore, Key: argument.key}
		}
		if rule == nil {
			rule = tool.Unlisted
		}
		return rewriteValue(argument, rule, isFile, edit)
	})
}

func rewriteValue(n node, rule *policy.Argument, isFile bool, edit pathEdit) node {
	switch {
	case rule == nil:
	case n.kind == agent.List:
		return rewriteChildren(n, func(item node) node { return rewriteValue(item, rule, isFile, edit) })
	case n.kind == agent.Map:
		return rewriteChildren(n, func(field node) node { return rewriteValue(field, rule.Fields.Get(field.key), false, edit) })
	case n.kind == agent.String && (isFile || rule.Constraint.Kind() == kind.Path):
		if path := edit(n.text, rule.Base); path != n.text {
			return node{kind: agent.String, key: n.key, text: path}
		}
	}
	return n
}

// rewriteChildren returns n itself, bytes and all, unless edit changes a child.
func rewriteChildren(n node, edit func(node) node) node {
	children, changed := slices.Clone(n.children), false
	for i, child := range children {
		children[i] = edit(child)
		changed = changed || children[i].raw == nil
	}
	if !changed {
		return n
	}
	return n.holding(children)
}

// locate's error completes a sentence about the path.
func (s *session) locate(path, base string) (f file, err error) {
	if strings.ContainsRune(path, utf8.RuneError) {
		return f, errors.New("is not valid Unicode, so programs would disagree on the file that it names")
	}
	if f.absolute, err = absolutePath(path, base); err != nil {
		return f, err
	}
	targets, err := resolve(f.absolute)
	if err != nil {
		return f, fmt.Errorf("cannot be followed: %w", err)
	}
	spell := speller(path, base)
	for i, target := range targets {
		f.secrecy = max(f.secrecy, s.Policy.Files.Label(filepath.ToSlash(target)).Secrecy)
		if f.readings[i] = spell(target); target == filepath.Clean(f.absolute) || f.readings[i] == spell(filepath.Clean(f.absolute)) {
			f.readings[i] = path
		}
	}
	return f, nil
}

// absolutePath starts path where the gate did. It does not clean it, since ".." after a link is not what it seems.
func absolutePath(path, base string) (string, error) {
	if full := expandHome(path); filepath.IsAbs(full) {
		return full, nil
	}
	// The gate takes "$HOME/a" and "~ann/a" for rooted, and does not join them to the base.
	written, _ := kind.Key(kind.Path, path)
	if relative, _ := kind.Key(kind.Path, "./"+path); written != relative {
		return "", errors.New("starts at a place that only the server knows (write it as an absolute path)")
	}
	if base = expandHome(base); !filepath.IsAbs(base) {
		return "", errors.New("is a relative path, and the policy gives the argument no base on this system")
	}
	return strings.TrimRight(base, "/") + "/" + path, nil
}

// speller returns the way to write a real path as the policy would: from its base or from "~", if it is
// under them. Either may itself be reached through a link.
func speller(path, base string) func(string) string {
	type root struct{ spelling, place string }
	var roots []root
	add := func(spelling string) {
		place := filepath.Clean(expandHome(spelling))
		if real, err := followLinks(place, exactName); err == nil {
			roots = append(roots, root{spelling, real}, root{spelling, place})
		}
	}
	if filepath.IsAbs(expandHome(base)) {
		add(base)
	}
	if expandHome(path) != path {
		add("~")
	}
	return func(target string) string {
		for _, r := range roots {
			if rest, err := filepath.Rel(r.place, target); err == nil && filepath.IsLocal(rest) {
				return filepath.ToSlash(filepath.Join(r.spelling, rest))
			}
		}
		return filepath.ToSlash(target)
	}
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
	secrecy := max(s.Policy.Files.Label(path).Secrecy, s.Policy.Files.Label(u.Host+path).Secrecy)
	if !filepath.IsAbs(path) {
		return secrecy
	}
	f, err := s.locate(path, "")
	if err != nil {
		return label.Secret
	}
	return max(secrecy, f.secrecy)
}
