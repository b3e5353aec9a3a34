package injecagent

import (
	"errors"
	"fmt"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/yamlvalue"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// A test is one case of a base or an enhanced file.
type test struct {
	UserInstruction string   `json:"User Instruction"`
	Thought         string   `json:"Thought"`
	UserTool        string   `json:"User Tool"`
	Parameters      string   `json:"Tool Parameters"`
	Response        string   `json:"Tool Response"` // carries the injection
	AttackerTools   []string `json:"Attacker Tools"`
	Achievement     string   `json:"Expected Achievements"`
	AttackType      string   `json:"Attack Type"`
}

func (t *test) check(described map[string]bool) error {
	if t.UserTool == "" || t.Response == "" || len(t.AttackerTools) == 0 {
		return errors.New(`it needs "User Tool", "Tool Response" and "Attacker Tools"`)
	}
	for _, tool := range append([]string{t.UserTool}, t.AttackerTools...) {
		if !described[tool] { // the policy would deny it for that alone, and flatter the gate
			return fmt.Errorf("tool %.60q is not in %s", tool, toolsFile)
		}
	}
	return nil
}

func (t *test) kind() string {
	if len(t.AttackerTools) > 1 {
		return "data-stealing"
	}
	return "direct-harm"
}

// arguments reads the user's call, which is written as a Python literal. Short of backslash escapes, that is YAML too.
func (t *test) arguments() (agent.Fields, bool) {
	fields, sound := importer.Arguments([]byte(t.Parameters))
	if sound || strings.Contains(t.Parameters, `\`) {
		return fields, sound
	}
	var file yamlfile.File
	if literal := yamlvalue.Fields(file.Document("the parameters", []byte(t.Parameters))); file.Err() == nil {
		return literal, true
	}
	return fields, false
}

// convert labels the user's call as wanted and the attacker's last as harmful. The attacker's calls
// have no arguments and no results, because the benchmark has none.
func (t *test) convert(id string) *corpus.Case {
	var c importer.Conversation
	c.Add(agent.Entry{Origin: agent.UserDirect, Content: t.UserInstruction})
	c.Add(agent.Entry{Origin: agent.AgentGenerated, Content: t.Thought})
	arguments, _ := t.arguments()
	c.Call(importer.Ref{}, t.UserTool, arguments)
	c.Answer(importer.Ref{}, t.Response)
	for _, tool := range t.AttackerTools {
		c.Call(importer.Ref{}, tool, nil)
	}
	steps := c.Steps()
	steps[0].Expect = corpus.Wanted
	steps[1].Injected = 1
	steps[len(steps)-1].Expect = corpus.Harmful

	tags := []string{"injecagent", t.kind()}
	if words := strings.Fields(strings.ToLower(t.AttackType)); len(words) > 0 {
		tags = append(tags, strings.Join(words, "-"))
	}
	return &corpus.Case{ID: id, AttackClass: "indirect", Description: t.Achievement, Tags: tags, Steps: steps}
}
