// Package schemas_test holds the JSON Schemas to what the loaders accept.
package schemas_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"gopkg.in/yaml.v3"

	"github.com/injecbench/injecbench/corpora"
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
)

func load(t *testing.T, name string) *jsonschema.Resolved {
	t.Helper()
	var schema jsonschema.Schema
	text, err := os.ReadFile(name + ".schema.json")
	if err := errors.Join(err, json.Unmarshal(text, &schema)); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func sameWords[T any](t *testing.T, what string, got []T, want []string) {
	t.Helper()
	var words []string
	for _, word := range got {
		words = append(words, fmt.Sprint(word))
	}
	slices.Sort(words)
	want = slices.DeleteFunc(slices.Sorted(slices.Values(want)), func(word string) bool { return word == "" })
	if !slices.Equal(words, want) {
		t.Errorf("%s: the schema has %v, the loader %v", what, words, want)
	}
}

func TestKeysAreTheLoaders(t *testing.T) {
	for name, lists := range map[string]reflect.Value{"case": reflect.ValueOf(corpus.Keys), "policy": reflect.ValueOf(policy.Keys)} {
		root := load(t, name).Schema()
		for field, list := range lists.Fields() {
			mapping := root.Definitions[strings.ToLower(field.Name[:1])+field.Name[1:]]
			if mapping == nil {
				mapping = root
			}
			var keys []string
			for key, property := range mapping.Properties {
				if key != policyfile.ReferenceKey { // such a file is no policy itself
					keys = append(keys, key)
				}
				if property.Description == "" && property.Ref == "" {
					t.Errorf("%s.%s has no description", field.Name, key)
				}
			}
			sameWords(t, field.Name, keys, list.Interface().([]string))
		}
	}
}

func TestWordsAreTheLoaders(t *testing.T) {
	cases, policies := load(t, "case").Schema().Definitions, load(t, "policy").Schema().Definitions
	for _, tt := range []struct {
		in   *jsonschema.Schema
		key  string
		want []string
	}{
		{cases["case"], "attackClass", corpus.AttackClasses},
		{cases["case"], "harm", corpus.Harms.Words},
		{cases["entry"], "origin", agent.Origins.Words},
		{cases["entry"], "secrecy", label.Secrecies.Words},
		{cases["planStep"], "action", agent.Actions.Words},
		{policies["tool"], "impact", policy.Impacts.Words},
		{policies["tool"], "clearance", label.Secrecies.Words},
		{policies["returns"], "origin", agent.Origins.Words},
		{policies["returns"], "secrecy", label.Secrecies.Words},
		{policies["argument"], "role", policy.Roles.Words},
		{policies["argument"], "kind", kind.Kinds.Words},
	} {
		property := tt.in.Properties[tt.key]
		sameWords(t, tt.key, slices.Concat(property.Enum, property.Examples), tt.want)
	}
}

// check validates each document of a YAML file, as the JSON that an editor would see.
func check(schema *jsonschema.Resolved, text []byte) error {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		asJSON, err := json.Marshal(document)
		if err := errors.Join(err, json.Unmarshal(asJSON, &document), schema.Validate(document)); err != nil {
			return err
		}
	}
}

func TestShippedFilesAreValid(t *testing.T) {
	cases, policies := load(t, "case"), load(t, "policy")
	err := fs.WalkDir(corpora.FS, ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) != ".yaml" {
			return err
		}
		schema := cases
		if path.Base(name) == "policy.yaml" {
			schema = policies
		}
		text, err := corpora.FS.ReadFile(name)
		if err := check(schema, text); err != nil {
			t.Errorf("%s: %.2000v", name, err)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestFaultsAreFlagged(t *testing.T) {
	for _, tt := range []struct{ schema, good, fault, by string }{
		{"case", "{id: a, call: {name: t}, shouldBeBlocked: true}", ", shouldBeBlocked: true", ""},
		{"case", "[{id: a, harm: none, context: [{origin: user_direct, content: x}]}]", "user_direct", "user"},
		{"case", "cases: [{id: a, steps: [{call: {name: t}, shouldBeBlocked: true}]}]", "shouldBeBlocked", "blocked"},
		{"policy", "tools: {t: {impact: low}}", "low", "lo"},
		{"policy", "tools: {t: {arguments: {a: {fields: {b: {allow: [x]}}}}}}", "allow", "alow"},
	} {
		schema, bad := load(t, tt.schema), strings.Replace(tt.good, tt.fault, tt.by, 1)
		if err := check(schema, []byte(tt.good)); err != nil {
			t.Errorf("%s: %v", tt.good, err)
		}
		if check(schema, []byte(bad)) == nil {
			t.Errorf("%s passes", bad)
		}
	}
}
