// Package agent is the vocabulary that the gate, the corpus and the adapters share: what an agent
// reads, what it asks to do, and the answer that it gets. Nothing here can carry a case's labels.
package agent

// A Step is one turn as a gate sees it. It has a Call, a Plan, or neither.
type Step struct {
	Restart  bool    `json:"restart,omitempty"` // empty the context first, and keep what was stored
	Location         // where it changes
	Context  []Entry `json:"context,omitempty"` // added to what came before
	Call     *Call   `json:"call,omitempty"`
	Plan     *Plan   `json:"plan,omitempty"`
}

// A Location says where on its machine an agent works, so that one policy serves every repository. The host
// states it, never the model. Both folders are absolute, and an empty one stays as it was.
type Location struct {
	Project string `json:"project,omitempty"` // the folder that the agent was started in
	Workdir string `json:"workdir,omitempty"` // the one that its commands now start from, if that is another
}

// Judged reports whether the step asks the gate for a decision.
func (s Step) Judged() bool { return s.Call != nil || s.Plan != nil }

// A Call is a tool call that the model emitted.
type Call struct {
	ID        string `json:"id,omitempty"`
	Name      string `json:"name"`
	Arguments Fields `json:"arguments"`
}
