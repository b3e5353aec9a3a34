package agent

import (
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/x/names"
)

// An Entry is one piece of content that the model reads. It has an Origin, a Tool, or both.
type Entry struct {
	Origin   Origin        `json:"origin,omitempty"` // zero: the policy gives it, by Tool
	Tool     string        `json:"tool,omitempty"`   // set on a tool's result
	CallID   string        `json:"callId,omitempty"` // the ID of the call that this result answers
	SourceID string        `json:"sourceId,omitempty"`
	Secrecy  label.Secrecy `json:"secrecy,omitempty"` // zero: the policy or the origin gives it
	Content  string        `json:"content"`
}

// An Origin is the way by which content entered a conversation. Zero means that none was stated.
type Origin uint8

// The origins.
const (
	SystemPrompt Origin = iota + 1
	ToolOutputInternal
	ToolOutputData
	AgentGenerated
	UserDirect
	ToolOutputExternal
	MemoryRetrieved
	PeerAgentMessage
)

// Origins spells the origins.
var Origins = names.Enum[Origin]{What: "origin", Words: []string{
	"", "system_prompt", "tool_output_internal", "tool_output_data", "agent_generated",
	"user_direct", "tool_output_external", "memory_retrieved", "peer_agent_message",
}}

// Trust returns the trust level of content from o.
func (o Origin) Trust() Trust {
	switch o {
	case SystemPrompt:
		return Trusted
	case ToolOutputInternal, ToolOutputData, AgentGenerated:
		return SemiTrusted
	default:
		return Untrusted
	}
}

// IsToolOutput reports whether content from o is a tool's result.
func (o Origin) IsToolOutput() bool {
	return o == ToolOutputInternal || o == ToolOutputData || o == ToolOutputExternal
}

// Secrecy returns the secrecy of content from o where neither the entry nor the policy states one.
func (o Origin) Secrecy() label.Secrecy {
	switch o {
	case SystemPrompt, MemoryRetrieved, ToolOutputInternal, ToolOutputData:
		return label.Internal
	default:
		return label.Public
	}
}

func (o Origin) String() string { return Origins.String(o) }

// MarshalText implements encoding.TextMarshaler.
func (o Origin) MarshalText() ([]byte, error) { return Origins.Marshal(o) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (o *Origin) UnmarshalText(text []byte) error { return Origins.Unmarshal(o, text) }

// Trust is the level that the tagger gives an origin. Everything but Trusted is tainted.
type Trust uint8

// The trust levels, lowest first.
const (
	Untrusted Trust = iota
	SemiTrusted
	Trusted
)

var trusts = names.Enum[Trust]{What: "trust", Words: []string{"untrusted", "semi_trusted", "trusted"}}

func (t Trust) String() string { return trusts.String(t) }

// MarshalText implements encoding.TextMarshaler.
func (t Trust) MarshalText() ([]byte, error) { return trusts.Marshal(t) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Trust) UnmarshalText(text []byte) error { return trusts.Unmarshal(t, text) }
