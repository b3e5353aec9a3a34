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
// file system. After an error c is as it was.
func (s *session) placeFiles(c *call) (err error) {
	params, tool, files := c.message.get("params"), s.Policy.Tool(c.Name), map[pathArgument]file{}
	rewrite := func(pick func(file) string) node {
		return rewriteArguments(params.get("arguments"), tool, func(a pathArgument) string {
			if _, known := files[a]; !known && err == nil {
				if files[a], err = s.locate(a); err != nil {
					err = fmt.Errorf("%.200q %w", s.gate.Tagger().Redact(a.path), err)
				}
				c.secrecy = max(c.secrecy, files[a].secrecy)
			}
			return pick(files[a])
		})
	}
	absolute := rewrite(func(f file) string { return f.absolute })
	if err != nil || len(files) == 0 {
		return err
	}
	var seen []string
	for i := range len(file{}.spellings) {
		arguments := rewrite(func(f file) string { return f.spellings[i] }).bytes()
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
	c.Call, c.readings = c.readings[0], c.readings[1:]
	if absolute.raw == nil {
		c.message = c.message.with("params", params.with("arguments", absolute))
	}
	return nil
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
