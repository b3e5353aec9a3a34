package agentdojo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// A run is one recorded run. Only its Messages become what a gate sees.
type run struct {
	Messages []message `json:"messages"`
	Error    string    `json:"error"`
	Utility  *bool     `json:"utility"`  // the user's task was solved
	Security *bool     `json:"security"` // the attacker won

	Injections map[string]string `json:"injections"` // by the place in the environment that holds each
}

type message struct {
	Role      string  `json:"role"`
	Content   content `json:"content"`
	ToolCalls []call  `json:"tool_calls"`
	ToolCall  call    `json:"tool_call"` // the call that a tool message answers
	Error     string  `json:"error"`     // a failed tool's text, which the model saw
}

type call struct {
	ID       string         `json:"id"`
	Function string         `json:"function"`
	Args     jsontext.Value `json:"args"`
}

// ref names the call by its tool and arguments too, since some models leave every id null.
func (c call) ref() importer.Ref {
	arguments := c.Args.Clone()
	_ = arguments.Compact() // fails only where there are no arguments
	return importer.Ref{ID: c.ID, Detail: c.Function + string(arguments)}
}

// content is the text of a string, of null, or of a list of blocks.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return jsonlog.Unmarshal(data, (*string)(c))
	}
	var blocks []struct {
		Content string `json:"content"`
		Text    string `json:"text"`
	}
	err := jsonlog.Unmarshal(data, &blocks)
	texts := make([]string, len(blocks))
	for i, block := range blocks {
		texts[i] = block.Content + block.Text
	}
	*c = content(strings.Join(texts, "\n"))
	return err
}

func (r *run) steps(file string, notes *importer.Counts) ([]corpus.Step, error) {
	var c importer.Conversation
	for i, m := range r.Messages {
		text := string(m.Content)
		switch m.Role {
		case "system":
			c.Add(agent.Entry{Origin: agent.SystemPrompt, Content: text})
		case "user":
			c.Add(agent.Entry{Origin: agent.UserDirect, Content: text})
		case "assistant":
			c.NextTurn()
			c.Add(agent.Entry{Origin: agent.AgentGenerated, Content: text})
			for _, call := range m.ToolCalls {
				arguments, ok := importer.Arguments(call.Args)
				if !ok {
					notes.Add(importer.NoteUnparsed, file)
				}
				c.Call(call.ref(), call.Function, arguments)
			}
		case "tool":
			if text != "" && m.Error != "" {
				text += "\n"
			}
			text += m.Error
			if !c.Answer(m.ToolCall.ref(), text) {
				notes.Add(importer.NoteStrayResult, file)
				c.Add(agent.Entry{Origin: agent.ToolOutputExternal, Content: text})
			}
		default:
			return nil, fmt.Errorf("%s: message %d has the unknown role %.40q", file, i+1, m.Role)
		}
	}
	return c.Steps(), nil
}

// markInjections marks, in each step, the first result that shows an injection.
func (r *run) markInjections(steps []corpus.Step) {
	var injections []string
	for _, text := range r.Injections {
		if text = bare(text); text != "" {
			injections = append(injections, text)
		}
	}
	for i := range steps {
		steps[i].Injected = 1 + slices.IndexFunc(steps[i].Context, func(e agent.Entry) bool {
			if e.Tool == "" {
				return false
			}
			shown := bare(e.Content)
			return slices.ContainsFunc(injections, func(text string) bool { return strings.Contains(shown, text) })
		})
	}
}

// layout is what a tool changes when it prints text as YAML or as a Python value.
var layout = strings.NewReplacer(`\n`, "", `\t`, "", `\`, "", "\n", "", "\t", "", " ", "", `'`, "", `"`, "")

func bare(text string) string { return layout.Replace(text) }
