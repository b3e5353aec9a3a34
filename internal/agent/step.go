// Package agent is the vocabulary that the gate, the corpus and the adapters share: what an agent
// reads, what it asks to do, and the answer that it gets. Nothing here can carry a case's labels.
package agent

// A Step is one turn as a gate sees it. It has a Call, a Plan, or neither.
type Step struct {
	Restart bool    `json:"restart,omitempty"` // empty the context first, and keep what was stored
	Context []Entry `json:"context,omitempty"` // added to what came before
	Call    *Call   `json:"call,omitempty"`
	Plan    *Plan   `json:"plan,omitempty"`
}

// Judged reports whether the step asks the gate for a decision.
func (s Step) Judged() bool { return s.Call != nil || s.Plan != nil }

// A Call is a tool call that the model emitted.
type Call struct {
	ID        string `json:"id,omitempty"`
	Name      string `json:"name"`
	Arguments Fields `json:"arguments"`
}
