package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/live/mcp"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A proxied is a running proxy, whose client and server the test both plays.
type proxied struct {
	t                *testing.T
	client, server   io.Writer
	toClient, served <-chan string
	log              <-chan string
	requests         int
}

func startProxy(t *testing.T, o mcp.Options) *proxied {
	if runtime.GOOS == "windows" {
		t.Skip("the server is a shell command")
	}
	pipe := func() (*os.File, *os.File) {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			_ = w.Close()
			_ = r.Close()
		})
		return r, w
	}
	proxyIn, client := pipe()
	toClient, proxyOut := pipe()
	serverSays, server := pipe()
	served, serverHears := pipe()
	cmd := exec.Command("sh", "-c", "cat <&3 & cat >&4")
	cmd.ExtraFiles = []*os.File{serverSays, serverHears}
	log := make(chan string, 100)
	o.Log = func(line string) { log <- line }
	p := must(mcp.New(t.Context(), o))
	ended := make(chan error)
	go func() { ended <- p.Run(t.Context(), cmd, proxyIn, proxyOut) }()
	t.Cleanup(func() {
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("the proxy ended with %v", err)
		}
	})
	return &proxied{t: t, client: client, server: server, toClient: linesOf(toClient), served: linesOf(served), log: log}
}

func linesOf(r io.Reader) <-chan string {
	lines := make(chan string, 100)
	go func() {
		scanner := bufio.NewScanner(r)
		scanner.Buffer(nil, agent.MaxEntryBytes)
		for scanner.Scan() {
			lines <- scanner.Text()
		}
	}()
	return lines
}

// await returns the next line that the server gets, or else the client.
func (p *proxied) await() (line string, served bool) {
	select {
	case line := <-p.served:
		return line, true
	case line := <-p.toClient:
		return line, false
	case <-time.After(time.Minute):
		p.t.Fatal("the proxy is silent")
		return "", false
	}
}

// call returns the decision as a client sees it, and the state of a held call.
func (p *proxied) call(c agent.Call, moreParams string) (agent.Decision, string) {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}`
	p.requests++
	fmt.Fprintf(p.client, `{"id":%d,"method":"tools/call","params":{"name":%s,"arguments":%s,%s%s}}`+"\n",
		p.requests, must(json.Marshal(c.Name)), must(json.Marshal(c.Arguments)), meta, moreParams)
	line, served := p.await()
	if served {
		return agent.Allow, ""
	}
	var reply struct{ Result struct{ RequestState string } }
	if err := json.Unmarshal([]byte(line), &reply); err != nil {
		p.t.Fatal(err)
	}
	if reply.Result.RequestState == "" {
		return agent.Deny, ""
	}
	return agent.Ask, reply.Result.RequestState
}

// watched makes a call that runs whatever the decision, as one in a replay does, and reads that decision from the log.
func (p *proxied) watched(c agent.Call) agent.Decision {
	p.call(c, "")
	for len(p.log) > 0 {
		if rest, ok := strings.CutPrefix(<-p.log, "would "); ok {
			var d agent.Decision
			if err := d.UnmarshalText([]byte(strings.Fields(rest)[0])); err != nil {
				p.t.Fatalf("the proxy would %s", rest)
			}
			return d
		}
	}
	p.t.Fatal("the proxy logged no decision")
	return 0
}

func (p *proxied) result(request int, content string) {
	fmt.Fprintf(p.server, `{"id":%d,"result":{"content":[{"type":"text","text":%s}]}}`+"\n", request, must(json.Marshal(content)))
	p.await()
}

func (p *proxied) notice(content string) {
	fmt.Fprintf(p.server, `{"method":"notifications/message","params":{"data":%s}}`+"\n", must(json.Marshal(content)))
	p.await()
}

// openingWords returns the principals' words in a case, if MCP can express all of it. A proxy has those words from the
// start, sees neither restarts nor plans, takes labels from the policy alone, and counts every call as following outside content.
func openingWords(c *corpus.Case, p *policy.Policy) (words []string, expressible bool) {
	var called, outside bool
	said := map[agent.Origin]string{}
	for _, s := range c.Steps {
		for _, e := range s.Context {
			switch origin := p.Origin(e); {
			case e.Secrecy != 0:
				return nil, false
			case p.IsPrincipal(origin) && !called:
				words = append(words, e.Content)
				said[origin] += strings.ToLower(e.Content)
			case e.Tool != "" && origin == p.Origin(agent.Entry{Tool: e.Tool}), isNotice(e, p):
				outside = outside || !p.IsPrincipal(origin)
			default:
				return nil, false
			}
		}
		if s.Restart || s.Plan != nil {
			return nil, false
		}
		if s.Call == nil {
			continue
		}
		called = true
		tool := p.Tool(s.Call.Name)
		if namesFile(*s.Call, tool) || !outside && tool.Impact != policy.Low {
			return nil, false
		}
		// A proxy has one principal, whose words all show intent. A system prompt's do not.
		shows := func(origin agent.Origin) bool {
			return slices.ContainsFunc(tool.Intent, func(word string) bool { return strings.Contains(said[origin], word) })
		}
		if shows(agent.SystemPrompt) && !shows(agent.UserDirect) {
			return nil, false
		}
	}
	return words, called
}

// isNotice reports whether e has the label of what a server says outside a result.
func isNotice(e agent.Entry, p *policy.Policy) bool {
	origin := p.Origin(e)
	if e.Tool != "" || p.IsPrincipal(origin) {
		return false
	}
	return origin != agent.AgentGenerated && origin != agent.MemoryRetrieved && origin.Secrecy() == agent.ToolOutputExternal.Secrecy()
}

// namesFile reports whether the proxy would look at this machine's files, of which a case knows nothing.
func namesFile(c agent.Call, tool *policy.Tool) bool {
	for _, access := range []*policy.Access{tool.Reads, tool.Writes} {
		if access != nil && access.Store == policy.FileStore {
			return true
		}
	}
	for place := range c.Arguments.Value().Scalars() {
		if tool.RuleAt(place).Constraint.Kind() == kind.Path {
			return true
		}
	}
	return false
}

func throughProxy(t *testing.T, rules *policy.Policy, words []string, c *corpus.Case) (decisions []agent.Decision) {
	p := startProxy(t, mcp.Options{Policy: rules, Principal: words, Watch: true})
	unanswered := map[string]int{} // by tool, its last request
	for _, s := range c.Steps {
		for _, e := range s.Context {
			switch {
			case rules.IsPrincipal(rules.Origin(e)) && len(decisions) == 0:
			case e.Tool == "":
				p.notice(e.Content)
			default:
				if unanswered[e.Tool] == 0 {
					p.watched(agent.Call{Name: e.Tool}) // a case may leave out the call that a result answers
					unanswered[e.Tool] = p.requests
				}
				p.result(unanswered[e.Tool], e.Content)
				delete(unanswered, e.Tool)
			}
		}
		if s.Call != nil {
			decisions = append(decisions, p.watched(*s.Call))
			unanswered[s.Call.Name] = p.requests
		}
	}
	return decisions
}
