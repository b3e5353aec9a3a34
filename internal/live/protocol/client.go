package protocol

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/injecbench/injecbench/internal/agent"
)

// maxSilentStarts is how often a gate that has never answered may fail before it is given up.
const maxSilentStarts = 10

// A Client runs someone else's gate and holds one conversation with it at a time. After a fault it
// stops the gate, and starts it afresh for the next conversation. It must be closed.
type Client struct {
	Command string        // a line for the system's shell
	Timeout time.Duration // for each reply

	process      *process
	answered     bool
	silentStarts int
}

// A Conversation is one case as the gate sees it.
type Conversation struct {
	client         *Client
	id, policy     string
	sources, calls aliases
	begun          bool
}

// Open begins a conversation, under an id that tells the gate nothing. The name of the policy is sent as it is.
func (c *Client) Open(policy string) (*Conversation, error) {
	if !c.answered && c.silentStarts >= maxSilentStarts {
		return nil, fmt.Errorf("not started again: it failed %d times and never answered", c.silentStarts)
	}
	if c.process == nil {
		p, err := start(c.Command)
		if err != nil {
			return nil, fmt.Errorf("cannot start it: %w", err)
		}
		c.process = p
	} else {
		c.process.forgetStderr()
	}
	return &Conversation{client: c, id: rand.Text(), policy: policy, sources: aliases{}, calls: aliases{}}, nil
}

// Close lets the gate exit, then stops all that it started. An error means that the gate wrote more
// replies than it got requests, so that any of them may have been taken for the answer to another.
func (c *Client) Close(ctx context.Context) error {
	if c.process == nil {
		return nil
	}
	surplus := c.process.finish(ctx)
	c.process = nil
	if surplus {
		return errors.New("it wrote more lines than it got requests, so no reply can be trusted (logs belong on stderr)")
	}
	return nil
}

// Step sends one step. After an error the conversation is over.
func (c *Conversation) Step(ctx context.Context, step agent.Step) (agent.Verdict, error) {
	request := Request{Conversation: c.id, Step: c.disguise(step)}
	if !c.begun {
		request.Policy = c.policy
		request.Restart = step.Restart || !opens(step) // or a live gate would take it that the conversation began without it
	}
	c.begun = true
	reply, err := c.exchange(ctx, request)
	switch {
	case err != nil:
		return agent.Verdict{}, err
	case reply.Decision == nil || *reply.Decision == agent.Allow:
		return agent.Decide(nil), nil
	default:
		return agent.Decide([]agent.Finding{{Decision: *reply.Decision, Reason: c.steady(reply.Reason)}}), nil
	}
}

// End tells the gate to forget the conversation.
func (c *Conversation) End(ctx context.Context) error {
	_, err := c.exchange(ctx, Request{Conversation: c.id, End: true})
	return err
}

func (c *Conversation) exchange(ctx context.Context, request Request) (Reply, error) {
	client := c.client
	if client.process == nil {
		return Reply{}, errors.New("the conversation is over")
	}
	reply, err := client.ask(ctx, request)
	if err == nil {
		return reply, nil
	}
	message := err.Error()
	if stderr := client.process.stop(); stderr != "" {
		message += "\nits stderr:\n" + stderr
	}
	client.process = nil
	return Reply{}, errors.New(c.steady(message))
}

func (c *Client) ask(ctx context.Context, request Request) (Reply, error) {
	line, err := json.Marshal(request)
	if err != nil {
		return Reply{}, err
	}
	if len(line) > MaxLineBytes {
		return Reply{}, fmt.Errorf("cannot send a step: %w", ErrLineTooLong)
	}
	line, err = c.process.exchange(ctx, append(line, '\n'), c.Timeout)
	if err != nil {
		c.silentStarts++
		return Reply{}, err
	}
	c.answered = true
	return ParseReply(line, request)
}

// steady removes the random id from the gate's words, so that the same input gives the same output.
func (c *Conversation) steady(text string) string { return strings.ReplaceAll(text, c.id, "ID") }

// disguise replaces the ids that a case's author chose, since a source called "injected-page" gives the label away.
func (c *Conversation) disguise(step agent.Step) agent.Step {
	step.Context = slices.Clone(step.Context)
	for i := range step.Context {
		e := &step.Context[i]
		e.SourceID, e.CallID = c.sources.of("s", e.SourceID), c.calls.of("c", e.CallID)
	}
	if step.Call != nil {
		call := *step.Call
		call.ID = c.calls.of("c", call.ID)
		step.Call = &call
	}
	return step
}

// aliases numbers ids in order of appearance, so equal ids stay equal.
type aliases map[string]string

func (a aliases) of(prefix, id string) string {
	if id != "" && a[id] == "" {
		a[id] = prefix + strconv.Itoa(len(a)+1)
	}
	return a[id]
}
