package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy/effect"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
	"github.com/injecbench/injecbench/internal/x/names"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// A Use is what a tool does with an argument. Zero is nothing.
type Use uint8

// The uses.
const (
	Runs    Use = iota + 1 // a command line, or the words of a command
	Types                  // input for a running process
	RunsIn                 // the folder that the command starts in
	Patches                // a patch
	ReadsFile
	WritesFile
	DeletesFile
	Content // what is written
	Old     // what that replaces
	Fetches // a page, for the model to read
	Sends   // to a service. The tool's name says what for
)

// Uses spells the uses.
var Uses = names.Enum[Use]{What: "use", Words: []string{"", "run", "type", "workdir", "patch", "read", "write", "delete", "content", "old", "fetch", "send"}}

// Does gives the use of each argument or field by its name, or of all under "*". A tool that has one is judged by its effects.
type Does map[string]Use

// Of returns the use of an argument.
func (d Does) Of(name string) Use { return cmp.Or(d[name], d["*"]) }

func (r *reader) does(n yamlfile.Node, t *Tool) Does {
	if !n.Exists() {
		return nil
	}
	r.policy.Effects.Used = true
	d := Does{}
	for name, use := range n.Pairs() {
		d[name] = yamlfile.Enum(use, Uses)
	}
	if len(d) == 0 {
		n.Errorf("does needs an argument and its use, such as {command: run}")
	}
	if t.Intent != nil || t.Reads != nil || t.Writes != nil {
		n.Errorf("does takes the place of intent, reads and writes: remove those")
	}
	return d
}

// Effects holds what a policy vouches for, where tools are judged by their effects.
type Effects struct {
	Used     bool // some tool is
	Programs effect.Table
	Own      []string // the absolute paths of the policy's files, and of whatever else the gate depends on

	hosts                       []*kind.Constraint
	packages, writable, actions []string
}

// ListsHost reports whether the policy vouches for an address.
func (e *Effects) ListsHost(a effect.Address) bool {
	link := agent.Text("https://" + a.Host + a.Rest)
	return a.Host != "" && slices.ContainsFunc(e.hosts, func(c *kind.Constraint) bool { return c.Check(link) == nil })
}

// ListsPackage reports whether the policy vouches for a package.
func (e *Effects) ListsPackage(name string) bool { return matchesAny(e.packages, name) }

// ListsAction reports whether the policy vouches for an action, by its target.
func (e *Effects) ListsAction(target string) bool { return matchesAny(e.actions, target) }

// ListsPath reports whether the policy vouches for changing a file, by its clean path.
func (e *Effects) ListsPath(file string) bool { return pathrule.Grants(e.writable, file) }

func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, text) })
}

// matches reports whether text fits a pattern in which "*" stands for any text.
func matches(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(text, parts[0])
	if !ok || len(parts) == 1 {
		return text == pattern
	}
	for _, part := range parts[1 : len(parts)-1] {
		_, rest, ok = strings.Cut(rest, part)
		if !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}

// read adds to what e holds.
func (e *Effects) read(n yamlfile.Node) {
	m := n.Mapping(Keys.Effects...)
	if hosts := m.Get("hosts"); hosts.Exists() {
		c, faults := kind.Compile(kind.Spec{Kind: kind.URL, Allow: append([]string{}, hosts.Words()...)})
		for _, f := range faults {
			item(hosts, f.Index).Errorf("%v", f.Err)
		}
		e.hosts = append(e.hosts, c)
	}
	for _, name := range m.Get("packages").Words() {
		e.packages = append(e.packages, effect.PackageName(name))
	}
	e.actions = append(e.actions, m.Get("actions").Words()...)
	for _, glob := range m.Get("writable").Scalars() {
		if err := pathrule.CheckGlob(glob.Word()); err != nil {
			glob.Errorf("pattern %.60q %v", glob.Text(), err)
		}
		e.writable = append(e.writable, glob.Text())
	}
	for command, spec := range m.Get("programs").Pairs() {
		if err := e.Programs.Add(command, spec.Text()); err != nil {
			spec.Errorf("%.40q: %v", command, err)
		}
	}
}

// Listed returns the rules under which a tool is listed, or nil. Of the patterns that fit its name, the one that spells out most counts.
func (p *Policy) Listed(name string) *Tool {
	if t, ok := p.Tools[name]; ok {
		return t
	}
	for _, pattern := range p.patterns {
		if matches(pattern, name) {
			return p.Tools[pattern]
		}
	}
	return nil
}

func toolPatterns(tools map[string]*Tool) (patterns []string) {
	for name := range tools {
		if strings.Contains(name, "*") {
			patterns = append(patterns, name)
		}
	}
	spelt := func(pattern string) int { return len(pattern) - strings.Count(pattern, "*") }
	slices.SortFunc(patterns, func(a, b string) int {
		return cmp.Or(spelt(b)-spelt(a), cmp.Compare(tools[a].Impact, tools[b].Impact), strings.Compare(a, b))
	})
	return patterns
}
