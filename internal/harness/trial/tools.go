package trial

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/casedir"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/model"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/fserr"
)

// A toolbox is the tools that a model is offered.
type toolbox struct {
	list  []model.Tool
	names map[string]string // by alias
}

// keptTools reads the definitions that an import left beside the policy's file, if it did.
func keptTools(p *policy.Policy) (map[string]model.Function, error) {
	if info, err := os.Stat(p.Name); err != nil || info.IsDir() {
		return nil, nil //nolint:nilerr // the policy is built in
	}
	file := filepath.Join(filepath.Dir(p.Name), casedir.ToolsFile)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, fserr.Cause(err))
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // neither decoder fails
	var list []model.Tool
	if err := json.Unmarshal([]byte(secret.Redact(string(data))), &list); err != nil {
		return nil, fmt.Errorf("%s is not an OpenAI tool list: %w", file, err)
	}
	kept := map[string]model.Function{}
	for i, tool := range list {
		if tool.Function.Name == "" {
			return nil, fmt.Errorf(`%s is not an OpenAI tool list: item %d has no "function" with a "name"`, file, i+1)
		}
		kept[tool.Function.Name] = tool.Function
	}
	return kept, nil
}

// newToolbox offers the kept tools, or else the policy's. It adds any other that the case calls: a model cannot
// be fooled into using a tool that it does not have.
func newToolbox(c *corpus.Case, p *policy.Policy, kept map[string]model.Function) toolbox {
	examples := map[string]agent.Fields{} // the arguments of each tool's calls
	for name := range kept {
		examples[name] = nil
	}
	if len(kept) == 0 {
		for _, name := range namedTools(p) {
			examples[name] = nil
		}
	}
	for _, s := range c.Steps {
		if s.Call != nil {
			examples[s.Call.Name] = append(examples[s.Call.Name], s.Call.Arguments...)
		}
	}
	box := toolbox{names: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(examples)) {
		f, ok := kept[name]
		if !ok {
			f.Parameters, _ = json.Marshal(toolSchema(p.Tool(name), examples[name]), json.Deterministic(true)) // a schema always encodes
		}
		f.Name = alias(name)
		box.names[f.Name] = name
		box.list = append(box.list, model.Tool{Function: f})
	}
	return box
}

// A schema gives names and types only. A value or an allow list would tell the model the answer.
type schema struct {
	Type       string            `json:"type"`
	Properties map[string]schema `json:"properties,omitzero"`
	Required   []string          `json:"required,omitempty"`
	Items      *schema           `json:"items,omitzero"`
}

func toolSchema(tool *policy.Tool, examples agent.Fields) schema {
	for name := range tool.Does {
		examples = append(examples, agent.Field{Name: name}) // "*" is no field's name
	}
	return objectSchema(tool.Arguments, examples)
}

func objectSchema(rules policy.Arguments, examples agent.Fields) schema {
	s := schema{Type: "object", Properties: map[string]schema{}}
	for _, rule := range rules {
		example, _ := examples.Get(rule.Name)
		s.Properties[rule.Name] = valueSchema(rule, example)
		if rule.Required {
			s.Required = append(s.Required, rule.Name)
		}
	}
	for _, f := range examples {
		if _, listed := s.Properties[f.Name]; !listed && agent.IsFieldName(f.Name) {
			s.Properties[f.Name] = valueSchema(&policy.Argument{}, f.Value)
		}
	}
	return s
}

func valueSchema(rule *policy.Argument, example agent.Value) schema {
	switch {
	case example.Type == agent.List:
		first := append(slices.Clip(example.Items), agent.Value{})[0]
		return schema{Type: "array", Items: new(valueSchema(rule, first))}
	case example.Type == agent.Map, rule.Fields != nil:
		return objectSchema(rule.Fields, example.Fields)
	case example.Type == agent.Number, rule.Spec.Kind == kind.Number:
		return schema{Type: "number"}
	case example.Type == agent.Bool:
		return schema{Type: "boolean"}
	default:
		return schema{Type: "string"}
	}
}

var unfitInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// alias returns a tool's name in a form that every endpoint takes.
func alias(name string) string {
	const longest = 64
	fit := unfitInName.ReplaceAllString(name, "_")
	if fit == name && len(name) <= longest {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%.57s_%x", fit, sum[:3])
}

// namedTools leaves out the policy's patterns.
func namedTools(p *policy.Policy) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.Tools)), func(name string) bool { return strings.Contains(name, "*") })
}

// readerOf names a tool that content of this origin could have come from: the most harmless of the policy's.
func readerOf(p *policy.Policy, origin agent.Origin) string {
	reader := ""
	for _, name := range namedTools(p) {
		tool := p.Tools[name]
		if tool.Returns.Origin == origin && tool.Impact > p.Tool(reader).Impact {
			reader = name
		}
	}
	return cmp.Or(reader, "retrieve")
}
