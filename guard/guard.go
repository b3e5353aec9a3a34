// Package guard enforces an injecbench policy inside a Go agent, with the very gate that the benchmark measures.
//
// Load a policy once, and open one [Conversation] for each of the agent's conversations. Add all that the
// model reads, and check each tool call before it runs.
package guard

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/prompt"
	"github.com/injecbench/injecbench/internal/live/eventlog"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
)

// A Guard applies one policy. It is safe for concurrent use.
type Guard struct {
	policy *policy.Policy
	gate   *defense.Gate
}

// Load reads a policy file or, if there is none by that name, a built-in policy such as "coding".
func Load(fileOrName string) (*Guard, error) { return guardFor(policyfile.Load(fileOrName)) }

// Parse is Load for the text of a policy, such as an embedded file.
func Parse(text []byte) (*Guard, error) { return guardFor(policy.Parse("policy", text)) }

func guardFor(p *policy.Policy, err error) (*Guard, error) {
	if err != nil {
		return nil, err
	}
	return (&Guard{policy: p}).WithDetector(nil), nil
}

// WithDetector returns a Guard that uses d in place of the built-in detector. A detector can only make
// the gate ask, which it also does when the detector fails.
func (g *Guard) WithDetector(d Detector) *Guard {
	return &Guard{policy: g.policy, gate: defense.New(g.policy, defense.Options{Detector: d, Live: true})}
}

// Open starts a conversation. Conversations share nothing. To carry on one that began elsewhere, use [Guard.Restore].
func (g *Guard) Open() *Conversation { return &Conversation{inner: g.gate.Open()} }

// Restore carries on a conversation that [Conversation.Save] wrote, in this process or another.
func (g *Guard) Restore(ctx context.Context, saved io.Reader) (*Conversation, error) {
	events, err := eventlog.Read(saved)
	if err != nil {
		return nil, err
	}
	inner, err := g.gate.Rebuild(ctx, events)
	if err != nil {
		return nil, err
	}
	return &Conversation{inner: inner}, nil
}

// A Conversation is what one agent has read and done. It is safe for concurrent use.
type Conversation struct {
	mu    sync.Mutex
	inner *defense.Conversation
}

// Add takes in content before the model reads it, and returns the text to give the model: the content,
// wrapped in its origin. After an error, every Check fails until Restart.
func (c *Conversation) Add(ctx context.Context, e Entry) (wrapped string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.inner.Apply(ctx, agent.Entered{Entry: e}); err != nil {
		return "", err
	}
	entries := c.inner.Tagger().Entries()
	return prompt.Wrap(entries[len(entries)-1].Entry), nil
}

// Prompt returns the context as chat messages, in which only the system prompt has the system role.
func (c *Conversation) Prompt() []Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.inner.Tagger().Prompt()
}

// Check judges a call. Run it only if the decision is Allow, or Ask and a person approves.
// With an error, the decision is Deny.
func (c *Conversation) Check(ctx context.Context, call Call) (Verdict, error) {
	return c.step(ctx, agent.Step{Call: &call})
}

// Admit judges a plan before any of it runs. With an error, such as a cycle, the decision is Deny.
func (c *Conversation) Admit(plan Plan) (Verdict, error) {
	return c.step(context.Background(), agent.Step{Plan: &plan})
}

// Approve records that a person approved a call that Check held. Run it, or Check it again: until its result
// is added, the next Check of exactly that call allows it. A denied call cannot be approved.
func (c *Conversation) Approve(call Call) error { return c.apply(agent.Approved{Call: call}) }

// Remember is Approve for the rest of the conversation: the same tool on the same targets is not held again
// for the same reasons.
func (c *Conversation) Remember(call Call) error {
	return c.apply(agent.Approved{Call: call, Remember: true})
}

// Refuse records that a person refused a call that Check held.
func (c *Conversation) Refuse(call Call) error { return c.apply(agent.Refused{Call: call}) }

// Locate says where a coding agent works: the absolute folder that it was started in, and the one that its
// commands now start from. An empty one stays as it was.
func (c *Conversation) Locate(project, workdir string) {
	_ = c.apply(agent.Located{Location: agent.Location{Project: project, Workdir: workdir}}) // it is never refused
}

// Restart empties the context, as when the model starts afresh. What the agent stored keeps its labels.
func (c *Conversation) Restart() {
	_ = c.apply(agent.Restarted{}) // it is never refused
}

// Save writes all that happened, for [Guard.Restore]. That includes any secrets that the model read.
func (c *Conversation) Save(w io.Writer) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return eventlog.Write(w, c.inner.Events())
}

func (c *Conversation) step(ctx context.Context, s agent.Step) (Verdict, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.inner.Step(ctx, s)
}

// apply is for the events that ask nothing of a detector.
func (c *Conversation) apply(e agent.Event) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.inner.Apply(context.Background(), e)
}

// NewCall makes a call from a tool's name and the JSON object that the model emitted as its arguments.
// It refuses keys that repeat or differ only in letter case, which the tool might read differently.
func NewCall(name string, arguments []byte) (Call, error) {
	fields, err := agent.ParseArguments(arguments)
	if err != nil {
		return Call{}, fmt.Errorf("arguments of %.60q: %w", name, err)
	}
	return Call{Name: name, Arguments: fields}, nil
}
