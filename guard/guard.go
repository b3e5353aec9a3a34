// Package guard enforces an injecbench policy inside a Go agent, with the very gate that the benchmark measures.
//
// Load a policy once, and open one [Conversation] for each of the agent's conversations. Add all that the
// model reads, and check each tool call before it runs.
package guard

import (
	"context"
	"fmt"
	"sync"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/prompt"
	"github.com/injecbench/injecbench/internal/policy"
)

// A Guard applies one policy. It is safe for concurrent use.
type Guard struct {
	policy *policy.Policy
	gate   *defense.Gate
}

// Load reads a policy file or, if there is none by that name, a built-in policy such as "coding".
func Load(fileOrName string) (*Guard, error) { return guardFor(corpus.LoadPolicy(fileOrName)) }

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

// Open starts a conversation. Conversations share nothing.
func (g *Guard) Open() *Conversation { return &Conversation{inner: g.gate.Open()} }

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
	tagged, err := c.inner.Add(ctx, e)
	if err != nil {
		return "", err
	}
	return prompt.Wrap(tagged.Entry), nil
}

// Prompt returns the context as chat messages, in which only the system prompt has the system role.
func (c *Conversation) Prompt() []Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.inner.Prompt()
}

// Check judges a call. Run it only if the decision is Allow, or Ask and a person approves.
// With an error, the decision is Deny.
func (c *Conversation) Check(ctx context.Context, call Call) (Verdict, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.inner.Check(ctx, call)
}

// Approve records that a person approved a call that Check held. The next Check of exactly that call
// allows it, once. A denied call cannot be approved.
func (c *Conversation) Approve(call Call) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.inner.Approve(call)
}

// Admit judges a plan before any of it runs. With an error, such as a cycle, the decision is Deny.
func (c *Conversation) Admit(plan Plan) (Verdict, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.inner.Admit(plan)
}

// Restart empties the context, as when the model starts afresh. What the agent stored keeps its labels.
func (c *Conversation) Restart() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inner.Restart()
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
