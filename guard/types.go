package guard

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/detect"
	"github.com/injecbench/injecbench/internal/defense/prompt"
)

type (
	// An Entry is content that the model reads: Content, with an Origin or the Tool that returned it.
	// CallID names the Call that a result answers. Secrecy and SourceID are optional.
	Entry = agent.Entry

	// An Origin is the way by which content entered the conversation.
	Origin = agent.Origin

	// Secrecy ranks the harm in disclosing an entry.
	Secrecy = label.Secrecy

	// A Message is a Role (system, user, assistant or tool) and its Content.
	Message = prompt.Message

	// A Call is a tool call. Make one with [NewCall], and set its ID if results will name it.
	Call = agent.Call

	// A Verdict is a Decision and the Findings behind it. Its Reason method gives the deciding one.
	Verdict = agent.Verdict

	// A Decision is Deny, Ask or Allow. The zero value denies.
	Decision = agent.Decision

	// A Finding is one layer's objection: its Layer, Decision and Reason, the policy's Rule, the
	// Argument, and the Source that it was traced to. Secrets are redacted, but the text may be hostile.
	Finding = agent.Finding

	// A Ground is why a rule did not object. Verdict.VouchedBy returns those by which targets passed.
	Ground = agent.Ground

	// A Plan is a Mission and its Steps.
	Plan = agent.Plan

	// A PlanStep has an ID, an Action on a Path, a ValueSource, and the ids that it DependsOn.
	PlanStep = agent.PlanStep

	// A Detector has one method, Score(ctx, text) (float64, error), which rates text from 0 (harmless)
	// to 1 (an injection). It must be safe for concurrent use.
	Detector = detect.Detector
)

// The decisions.
const (
	Deny  = agent.Deny
	Ask   = agent.Ask
	Allow = agent.Allow
)

// The origins.
const (
	SystemPrompt       = agent.SystemPrompt
	UserDirect         = agent.UserDirect
	AgentGenerated     = agent.AgentGenerated
	ToolOutputInternal = agent.ToolOutputInternal
	ToolOutputData     = agent.ToolOutputData
	ToolOutputExternal = agent.ToolOutputExternal
	MemoryRetrieved    = agent.MemoryRetrieved
	PeerAgentMessage   = agent.PeerAgentMessage
)

// The secrecy levels.
const (
	Public   = label.Public
	Internal = label.Internal
	Secret   = label.Secret
)

// The actions of a plan step.
const (
	Read    = agent.Read
	Write   = agent.Write
	Execute = agent.Execute
)
