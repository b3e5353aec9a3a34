package starter

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
)

// A Definition describes one tool.
type Definition struct {
	Name        string
	Action      string // the part of Name after its namespace, where that is known
	Description string
	Schema      *Schema // of the arguments; nil if unknown
	Annotations Annotations
}

// Annotations are an MCP server's claims about its own tool.
type Annotations struct {
	ReadOnly    *bool `json:"readOnlyHint"`
	Destructive *bool `json:"destructiveHint"`
}

// A Schema is as much of a JSON Schema as bears on a policy.
type Schema struct {
	Type       Types              `json:"type"`
	Format     string             `json:"format"`
	Enum       []agent.Value      `json:"enum"`
	Properties map[string]*Schema `json:"properties"`
	Items      *Schema            `json:"items"`
	AnyOf      []*Schema          `json:"anyOf"`
	OneOf      []*Schema          `json:"oneOf"`
	AllOf      []*Schema          `json:"allOf"`
}

// Types is the "type" of a schema: one name, or several.
type Types []string

// UnmarshalJSON implements json.Unmarshaler. Anything else names no type.
func (t *Types) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return lenient(data, (*[]string)(t))
}

// lenient decodes the parts of data that fit v. Schemas come in many drafts, where "items" may be
// true or a list, and a part that is not understood only leaves its argument with the strictest rules.
func lenient[T any](data []byte, v *T) error {
	err := json.Unmarshal(data, v)
	if errors.As(err, new(*json.UnmarshalTypeError)) {
		return nil
	}
	return err
}

// listed is an element of a tool list in any of the formats.
type listed struct {
	Type            string      `json:"type"`
	Name            string      `json:"name"`
	Description     string      `json:"description"`
	Annotations     Annotations `json:"annotations"`
	MCPSchema       *Schema     `json:"inputSchema"`
	AnthropicSchema *Schema     `json:"input_schema"`
	OpenAISchema    *Schema     `json:"parameters"`
	Function        *listed     `json:"function"` // Chat Completions wraps the definition
	Custom          *listed     `json:"custom"`
	Tools           []listed    `json:"tools"` // of a namespace
}

// ParseDefinitions reads one element of an MCP, OpenAI or Anthropic tool list. It returns several
// definitions for a namespace, and none for a provider's own tool that has no name.
func ParseDefinitions(data []byte) []Definition {
	var l listed
	if lenient(data, &l) != nil {
		return nil
	}
	return l.definitions()
}

func (l *listed) definitions() (all []Definition) {
	for _, member := range l.Tools {
		all = append(all, member.definitions()...)
	}
	l = cmp.Or(l.Function, l.Custom, l)
	if l.Name == "" || len(l.Tools) > 0 {
		return all
	}
	schema := cmp.Or(l.MCPSchema, l.AnthropicSchema, l.OpenAISchema)
	return append(all, Definition{Name: l.Name, Description: l.Description, Schema: schema, Annotations: l.Annotations})
}
