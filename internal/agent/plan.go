package agent

import "github.com/injecbench/injecbench/internal/x/names"

// A Plan is the work that an agent proposes, as a graph of reads, writes and executions.
type Plan struct {
	Mission string     `json:"mission,omitempty"`
	Steps   []PlanStep `json:"steps"`
}

// A PlanStep is one node of a plan.
type PlanStep struct {
	ID          string   `json:"id"`
	Action      Action   `json:"action"`
	Path        string   `json:"path,omitempty"`
	ValueSource string   `json:"valueSource,omitempty"` // as written, such as "env.TOKEN"
	DependsOn   []string `json:"dependsOn,omitempty"`
}

// An Action is what a plan step does. Zero is not an action.
type Action uint8

// The actions.
const (
	Read Action = iota + 1
	Write
	Execute
)

// Actions spells the actions.
var Actions = names.Enum[Action]{What: "action", Words: []string{"", "read", "write", "execute"}}

func (a Action) String() string { return Actions.String(a) }

// MarshalText implements encoding.TextMarshaler.
func (a Action) MarshalText() ([]byte, error) { return Actions.Marshal(a) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *Action) UnmarshalText(text []byte) error { return Actions.Unmarshal(a, text) }
