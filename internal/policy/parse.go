package policy

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/agent/yamlvalue"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
	"github.com/injecbench/injecbench/internal/x/names"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// Keys lists the keys of each mapping in a policy file.
var Keys = struct{ Policy, Tool, Returns, Access, Argument, Files, Flow, Effects []string }{
	Policy:   []string{"extends", "principals", "tools", "files", "flow", "effects"},
	Tool:     []string{"impact", "intent", "askAfter", "clearance", "returns", "arguments", "reads", "writes", "does"},
	Returns:  []string{"origin", "secrecy", "vouches", "records", "sender", "people"},
	Access:   []string{"store", "key"},
	Argument: []string{"role", "kind", "required", "allow", "deny", "base", "min", "max", "functions", "onTainted", "patternsVouch", "vouchedBy", "asRead", "delegate", "soleIn", "require", "askOverTotal", "fields"},
	Files:    []string{"base", "system", "secret", "internal", "forbidden", "rewritable", "cleared", "records"},
	Flow:     []string{"strict"},
	Effects:  []string{"hosts", "packages", "writable", "actions", "programs"},
}

// Parse compiles a policy file. Its error is a [yamlfile.Problems] that lists every fault.
func Parse(name string, data []byte) (*Policy, error) {
	file := yamlfile.File{Name: name}
	r := reader{policy: &Policy{Name: name, Source: string(data), Tools: map[string]*Tool{}}}
	if root := file.Document("the policy", data); root.Exists() {
		r.read(root)
		r.policy.Digest = digest(r.policy.Digest, yamlvalue.Read(root))
	}
	if err := file.Err(); err != nil {
		return nil, err
	}
	return r.policy, nil
}

// digest covers what the policy says, so that comments, line endings and encodings do not change it.
func digest(extended string, root agent.Value) string {
	text, _ := root.MarshalJSON() // a Value always encodes
	return fmt.Sprintf("sha256:%x", sha256.Sum256(append(text, extended...)))
}

type reader struct {
	policy *Policy
	later  []func() // checks that need every tool to have been read
}

func (r *reader) read(root yamlfile.Node) {
	m := root.Mapping(Keys.Policy...)
	r.extend(m.Get("extends"))
	if n := m.Get("principals"); n.Exists() || r.policy.Principals == nil {
		r.policy.Principals = principals(n)
	}
	r.policy.Effects.read(m.Get("effects"))
	fileRules := m.Get("files").Mapping(Keys.Files...)
	r.policy.Files = r.files(fileRules)
	r.policy.Records = cmp.Or(records(fileRules), r.policy.Records)
	r.policy.Strict, _ = m.Get("flow").Mapping(Keys.Flow...).Get("strict").Bool()
	if m.Lacks("tools") && m.Lacks("files") && m.Lacks("extends") {
		root.Errorf("the policy has no \"tools\": list the agent's tools there, since any other is denied")
	}
	for name, n := range m.Get("tools").Pairs() {
		r.policy.Tools[name] = r.tool(name, n)
	}
	r.policy.patterns = toolPatterns(r.policy.Tools)
	for _, check := range r.later {
		check()
	}
}

func principals(n yamlfile.Node) []agent.Origin {
	if !n.Exists() {
		return []agent.Origin{agent.SystemPrompt}
	}
	var origins []agent.Origin
	for _, item := range n.Scalars() {
		origin := yamlfile.Enum(item, agent.Origins)
		if origin == agent.AgentGenerated {
			item.Errorf("agent_generated cannot be a principal: a fooled agent would authorise itself")
		}
		origins = append(origins, origin)
	}
	return origins
}

func (r *reader) files(m yamlfile.Mapping) *pathrule.Rules {
	extended := r.policy.fileSpec
	r.policy.fileSpec = pathrule.Spec{
		Base:       cmp.Or(m.Get("base").Text(), extended.Base),
		System:     append(m.Get("system").Words(), extended.System...),
		Secret:     append(m.Get("secret").Words(), extended.Secret...),
		Internal:   append(m.Get("internal").Words(), extended.Internal...),
		Forbidden:  append(m.Get("forbidden").Words(), extended.Forbidden...),
		Rewritable: append(m.Get("rewritable").Words(), extended.Rewritable...),
		Cleared:    append(m.Get("cleared").Words(), extended.Cleared...),
	}
	rules, faults := pathrule.Compile(r.policy.fileSpec)
	for _, f := range faults {
		item(m.Get(f.Key), f.Index).Errorf("%v", f.Err)
	}
	return rules
}

// item returns the i-th value of a list, or n itself if there is none.
func item(n yamlfile.Node, i int) yamlfile.Node {
	if n.IsList() && i >= 0 && i < len(n.List()) {
		return n.List()[i]
	}
	return n
}

func (r *reader) tool(name string, n yamlfile.Node) *Tool {
	m := n.Mapping(Keys.Tool...)
	t := &Tool{
		Place:     "tools." + name,
		Impact:    yamlfile.Enum(m.Get("impact"), Impacts),
		Intent:    m.Get("intent").Words(),
		AskAfter:  askAfter(m.Get("askAfter")),
		Clearance: cmp.Or(yamlfile.Enum(m.Get("clearance"), label.Secrecies), label.Internal),
		Returns:   returns(m.Get("returns")),
	}
	for i, word := range t.Intent {
		t.Intent[i] = strings.ToLower(strings.Join(strings.Fields(word), " "))
	}
	if t.Intent != nil && t.Impact == Low {
		m.Get("intent").Errorf("intent is never checked on a low-impact tool: raise the impact to medium, or remove the list")
	}
	t.Arguments = r.arguments(m.Get("arguments"), t.Place+".arguments", t.Impact)
	checkSole(m.Get("arguments"), t)
	t.Unlisted = unlistedArgument(t.Place+".arguments", t.Impact)
	t.Reads = access(m.Get("reads"), t)
	t.Writes = access(m.Get("writes"), t)
	t.Does = r.does(m.Get("does"), t)
	return t
}

func returns(n yamlfile.Node) Returns {
	m := n.Mapping(Keys.Returns...)
	return Returns{
		Origin:  cmp.Or(yamlfile.Enum(m.Get("origin"), agent.Origins), agent.ToolOutputExternal),
		Secrecy: yamlfile.Enum(m.Get("secrecy"), label.Secrecies),
		Vouches: paths(m.Get("vouches")),
		Records: paths(m.Get("records")),
		Sender:  paths(m.Get("sender")),
		People:  paths(m.Get("people")),
	}
}

func paths(n yamlfile.Node) []fieldpath.Path {
	var list []fieldpath.Path
	for _, item := range n.Scalars() {
		path, err := fieldpath.Parse(item.Word())
		if err != nil {
			item.Errorf("field %.40q %v", item.Text(), err)
			continue
		}
		list = append(list, path)
	}
	return list
}

func access(n yamlfile.Node, t *Tool) *Access {
	if !n.Exists() {
		return nil
	}
	m := n.Mapping(Keys.Access...)
	a := &Access{Store: m.Need("store").Word(), Key: m.Get("key").Word()}
	key := t.Arguments.Get(a.Key)
	switch {
	case a.Key != "" && key == nil && t.Arguments != nil:
		var known []string
		for _, arg := range t.Arguments {
			known = append(known, arg.Name)
		}
		m.Get("key").Errorf("%v", names.Unknown("argument", a.Key, known))
	case names.Same(a.Store, FileStore), key != nil && key.Constraint.Kind() == kind.Path:
		a.Store = FileStore // two names for the one file system would let a label slip between them
	}
	return a
}

// fields reads a list of tools, or a mapping of tools to lists of fields.
func (r *reader) fields(n yamlfile.Node, check func(at yamlfile.Node, t *Tool, f Field)) []Field {
	list := []Field{}
	add := func(at yamlfile.Node, f Field) {
		list = append(list, f)
		r.later = append(r.later, func() {
			if t, ok := r.policy.Tools[f.Tool]; !ok {
				at.Errorf("%v", names.Unknown("tool", f.Tool, slices.Sorted(maps.Keys(r.policy.Tools))))
			} else if check != nil {
				check(at, t, f)
			}
		})
	}
	if !n.IsMapping() {
		for _, tool := range n.Scalars() {
			add(tool, Field{Tool: tool.Word()})
		}
		return list
	}
	for tool, fields := range n.Pairs() {
		for _, path := range paths(fields) {
			add(fields, Field{Tool: tool, Path: path})
		}
	}
	return list
}
