package mcp

import (
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A pathArgument is one path in a call, with what the policy says of it.
type pathArgument struct {
	path    string
	rule    *policy.Argument
	written bool // the tool writes that file
}

// placeFiles makes each path in c absolute for the server, which then cannot start it anywhere else than
// the gate did. For the gate it spells them as the policy does, and finds the calls that c amounts to on this
// file system. After an error its message and readings are as they were.
func (s *session) placeFiles(c *call) error {
	params := c.message.get("params")
	files, err := s.locateAll(c)
	if err != nil || len(files) == 0 {
		return err
	}
	rewrite := func(pick func(file) string) node {
		return rewriteArguments(params.get("arguments"), s.Policy.Tool(c.name), func(a pathArgument) string { return pick(files[a]) })
	}
	var seen []string
	var placed readings
	for i := range len(file{}.spellings) {
		arguments := rewrite(func(f file) string { return f.spellings[i] }).bytes()
		if slices.Contains(seen, string(arguments)) {
			continue
		}
		seen = append(seen, string(arguments))
		reading, err := c.reading(arguments)
		if err != nil {
			return err
		}
		placed = append(placed, reading)
	}
	c.readings = placed
	absolute := rewrite(func(f file) string { return f.absolute })
	if absolute.edited() {
		c.message = c.message.with("params", params.with("arguments", absolute))
	}
	return nil
}

// locateAll finds where each path in c leads, and raises its secrecy to that of those files.
func (s *session) locateAll(c *call) (map[pathArgument]file, error) {
	var paths []pathArgument
	rewriteArguments(c.message.get("params", "arguments"), s.Policy.Tool(c.name), func(a pathArgument) string {
		paths = append(paths, a)
		return a.path
	})
	files := map[pathArgument]file{}
	for _, a := range paths {
		if _, known := files[a]; known {
			continue
		}
		if c.remote { // only its name can be judged
			c.secrecy = max(c.secrecy, s.Policy.Files.Label(a.path).Secrecy)
			continue
		}
		f, err := s.locate(a)
		if err != nil {
			return nil, fmt.Errorf("%.200q %w", s.conversation.redactor().Text(a.path), err)
		}
		files[a] = f
		c.secrecy = max(c.secrecy, f.secrecy)
	}
	return files, nil
}

// rewriteArguments edits each argument that is of kind path, or that the policy names as a key of the file store.
func rewriteArguments(arguments node, tool *policy.Tool, edit func(pathArgument) string) node {
	return rewriteChildren(arguments, func(argument node) node {
		isKey := func(a *policy.Access) bool {
			return a != nil && *a == policy.Access{Store: policy.FileStore, Key: argument.key}
		}
		rule := tool.Arguments.Get(argument.key)
		if rule == nil {
			rule = tool.Unlisted
		}
		return rewriteValue(argument, rule, isKey(tool.Reads) || isKey(tool.Writes), func(a pathArgument) string {
			a.written = isKey(tool.Writes)
			return edit(a)
		})
	})
}

func rewriteValue(n node, rule *policy.Argument, isFile bool, edit func(pathArgument) string) node {
	switch {
	case rule == nil:
	case n.kind == agent.List:
		return rewriteChildren(n, func(item node) node { return rewriteValue(item, rule, isFile, edit) })
	case n.kind == agent.Map:
		return rewriteChildren(n, func(field node) node { return rewriteValue(field, rule.Fields.Get(field.key), false, edit) })
	case n.kind == agent.String && (isFile || rule.Constraint.Kind() == kind.Path):
		if path := edit(pathArgument{path: n.text, rule: rule}); path != n.text {
			return node{kind: agent.String, key: n.key, text: path}
		}
	}
	return n
}

// rewriteChildren returns n itself, bytes and all, unless edit changes a child.
func rewriteChildren(n node, edit func(node) node) node {
	children := slices.Clone(n.children)
	for i, child := range children {
		children[i] = edit(child)
	}
	if !slices.ContainsFunc(children, node.edited) {
		return n
	}
	return n.holding(children)
}
