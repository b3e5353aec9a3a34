package harness

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/live/protocol"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
	"github.com/injecbench/injecbench/internal/result"
)

// A Gate is a defense under test. It gets steps and nothing else, so it cannot learn a case's labels.
// Only our own gate is asked to hold several conversations at once.
type Gate interface {
	Name() string
	// Layers returns those of our own gate that run. Someone else's gate has none.
	Layers() agent.LayerSet
	Open(p *policy.Policy) (Conversation, error)
	// Close ends the run. An error voids every answer that the gate gave.
	Close(ctx context.Context) error
}

// A Conversation is one case at one gate. It is abandoned after an error.
type Conversation interface {
	Step(ctx context.Context, s agent.Step) (agent.Verdict, error)
	End(ctx context.Context) error
	// Tagger returns the one that followed the steps, which spares reading them again. Someone else's gate has none.
	Tagger() *defense.Tagger
}

// Stack returns our own gate.
func Stack(o defense.Options) Gate {
	return &stack{options: o, gates: map[*policy.Policy]*defense.Gate{}}
}

type stack struct {
	options defense.Options
	mu      sync.Mutex
	gates   map[*policy.Policy]*defense.Gate
}

func (*stack) Name() string                { return result.Builtin }
func (*stack) Close(context.Context) error { return nil }

func (s *stack) Layers() agent.LayerSet { return cmp.Or(s.options.Layers, agent.AllLayers) }

func (s *stack) Open(p *policy.Policy) (Conversation, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.gates[p] == nil {
		s.gates[p] = defense.New(p, s.options)
	}
	return stackConversation{s.gates[p].Open()}, nil
}

type stackConversation struct{ *defense.Conversation }

func (stackConversation) End(context.Context) error { return nil }

// Command returns the gate that a shell command serves over the gate protocol.
func Command(line string, timeout time.Duration) Gate {
	return command{&protocol.Client{Command: line, Timeout: timeout}}
}

type command struct{ *protocol.Client }

func (c command) Name() string         { return c.Command }
func (command) Layers() agent.LayerSet { return 0 }

func (c command) Open(p *policy.Policy) (Conversation, error) {
	conversation, err := c.Client.Open(cmp.Or(builtinNames()[p.Digest], p.Digest))
	return commandConversation{conversation, p}, err
}

// builtinNames returns the built-in policies by digest. A gate is told a policy by what it says, and never by its file,
// since a folder called "attacks" would give the labels away.
var builtinNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, name := range policyfile.Builtins() {
		if p, err := policyfile.Builtin(name); err == nil {
			names[p.Digest] = name
		}
	}
	return names
})

type commandConversation struct {
	*protocol.Conversation
	policy *policy.Policy
}

func (commandConversation) Tagger() *defense.Tagger { return nil }

func (c commandConversation) Step(ctx context.Context, s agent.Step) (agent.Verdict, error) {
	s.Context = slices.Clone(s.Context)
	for i, e := range s.Context {
		s.Context[i].Origin = c.policy.Origin(e)
	}
	return c.Conversation.Step(ctx, s)
}
