package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// A runningTool is what the session knows of one tool's calls in flight.
type runningTool struct {
	calls int
	// The gate counts each entry from a tool as the end of one call, so the further parts of a result
	// wait here until no other call could be taken for answered.
	parts []agent.Entry
}

func (s *session) tool(name string) *runningTool {
	if s.running[name] == nil {
		s.running[name] = new(runningTool)
	}
	return s.running[name]
}

// hearResult takes in the answer to a tool call. Only the parts of a complete, successful result may vouch.
func (s *session) hearResult(ctx context.Context, m node, r *request) error {
	c, result := r.call, m.get("result")
	complete := slices.Contains([]string{"", "complete"}, result.get("resultType").text)
	var parts []string
	if failed := result.get("isError"); complete && !m.get("error").exists() && (failed.kind == agent.Null || string(failed.raw) == "false") {
		parts, result = splitResult(result, len(s.Policy.Tool(c.Name).Returns.Vouches) > 0)
	}
	if err := withinLimit(parts...); err != nil {
		return err
	}
	if len(parts) == 0 {
		parts = []string{""} // it still ends the call, and shows how secret the rest is
	}
	first, err := s.gate.Add(ctx, agent.Entry{Tool: c.Name, CallID: c.ID, Secrecy: s.raised(c.Name, r.secrecy), Content: parts[0]})
	if err != nil {
		return err
	}
	r.secrecy = first.Label.Secrecy
	if err := s.hearParts(ctx, c, parts[1:], r.secrecy); err != nil {
		return err
	}
	if task := result.get("task", "taskId").text + result.get("taskId").text; task != "" {
		s.tasks[task] = r.secrecy
	}
	if result.get("resultType").text == "input_required" {
		s.suspend(c, result.get("requestState").text)
	}
	return s.hear(ctx, m.with("result", result), r)
}

// raised returns secrecy if it is above that of the tool's results, and else leaves those to the policy.
func (s *session) raised(tool string, secrecy label.Secrecy) label.Secrecy {
	returns := s.Policy.Tool(tool).Returns
	if secrecy > cmp.Or(returns.Secrecy, returns.Origin.Secrecy()) {
		return secrecy
	}
	return 0
}

func (s *session) hearParts(ctx context.Context, c *call, parts []string, secrecy label.Secrecy) error {
	tool := s.tool(c.Name)
	for _, part := range parts {
		tool.parts = append(tool.parts, agent.Entry{Tool: c.Name, CallID: c.ID, Secrecy: s.raised(c.Name, secrecy), Content: part})
	}
	if tool.calls > 0 {
		return s.addOutside(ctx, c.Name, secrecy, parts) // the client is about to see them
	}
	defer func() { tool.parts = nil }()
	for _, e := range tool.parts {
		if _, err := s.gate.Add(ctx, e); err != nil {
			return err
		}
	}
	return nil
}

// splitResult returns each text block of a result and its structured content, which the gate may parse
// for fields, and the rest of the result. Servers often say the same both ways, which is taken once.
func splitResult(result node, vouches bool) (parts []string, rest node) {
	content, said := result.get("content"), map[string]bool{}
	blocks := slices.Clone(content.children)
	for i, block := range blocks {
		if part := block.get("text"); block.get("type").text == "text" && part.kind == agent.String && block.unambiguous("type", "text") == nil {
			parts, said[part.text] = append(parts, part.text), true
			blocks[i] = block.with("text", node{}).with("type", node{})
		}
	}
	if len(blocks) > 0 {
		result = result.with("content", content.holding(blocks))
	}
	structured := result.get("structuredContent")
	repeats := !vouches && len(structured.children) == 1 && structured.children[0].kind == agent.String &&
		said[structured.children[0].text] && agent.IsFieldName(structured.children[0].key)
	if structured.kind != agent.Null && !repeats && !said[string(structured.raw)] {
		parts = append(parts, string(structured.raw))
	}
	return parts, result.with("structuredContent", node{})
}

// hear takes in every word of a message as outside content that vouches for nothing.
func (s *session) hear(ctx context.Context, m node, r *request) error {
	g, source := gathering{session: s}, r.method
	if r.call != nil {
		source = r.call.Name
	} else if !isResponse(m) {
		source = m.get("method").text
	}
	for _, member := range m.children {
		switch member.key {
		case "jsonrpc", "id", "method":
		case "error":
			g.gather(member.get("message"), r.secrecy)
			g.gather(member.get("data"), r.secrecy)
			g.gather(member.with("message", node{}).with("data", node{}), 0)
		case "result":
			g.gatherResult(member, r.secrecy)
		default:
			g.gather(member, 0)
		}
	}
	for secrecy, texts := range g.texts {
		if err := s.addOutside(ctx, source, label.Secrecy(secrecy), texts); err != nil {
			return err
		}
	}
	return nil
}

// addOutside adds texts as one entry. Servers repeat themselves, and the gate learns nothing the second time.
func (s *session) addOutside(ctx context.Context, source string, secrecy label.Secrecy, texts []string) error {
	// Under the name of a real tool it could vouch, and under none it would take the labels of every open call.
	const longestSource = 64
	e := agent.Entry{Tool: "server: " + inert.Cut(source, longestSource), Content: strings.Join(texts, "\n")}
	if secrecy > label.Public {
		e.Secrecy = secrecy
	}
	if err := withinLimit(e.Content); err != nil || e.Content == "" || s.heard[e] {
		return err
	}
	_, err := s.gate.Add(ctx, e)
	s.heard[e] = err == nil
	return err
}

// withinLimit refuses what the gate would. The gate would then judge nothing more, as if the model had read it.
func withinLimit(texts ...string) error {
	for _, text := range texts {
		if len(text) > agent.MaxEntryBytes {
			return fmt.Errorf("it has %d bytes of text, over the limit of %d MiB", len(text), agent.MaxEntryBytes>>20)
		}
	}
	return nil
}

// A gathering sorts the text of a message by its secrecy.
type gathering struct {
	*session
	texts [label.Secret + 1][]string
}

// gatherResult keeps the secrecy of what was asked for away from the protocol's own words, such as the server's name.
func (g *gathering) gatherResult(result node, secrecy label.Secrecy) {
	if result.kind != agent.Map {
		g.gather(result, secrecy)
		return
	}
	for _, member := range result.children {
		switch member.key {
		case "_meta", "cacheScope", "ttlMs", "task", "taskId":
			g.gather(member, 0)
		default:
			g.gatherMember(member, secrecy)
		}
	}
}

func (g *gathering) gather(n node, secrecy label.Secrecy) {
	if n.text != "" && n.kind != agent.Bool {
		secrecy = max(secrecy, label.Public)
		g.texts[secrecy] = append(g.texts[secrecy], n.text)
	}
	uri := n.get("uri")
	for _, child := range n.children {
		if uri.exists() && (child.key == "text" || child.key == "blob") {
			g.gather(child, max(secrecy, g.uriSecrecy(uri.text))) // a resource
		} else {
			g.gatherMember(child, secrecy)
		}
	}
}

func (g *gathering) gatherMember(member node, secrecy label.Secrecy) {
	switch member.key {
	case "type", "resultType":
		if agent.IsFieldName(member.text) {
			return // a word such as "image"
		}
	case "uri", "mimeType":
		secrecy = 0 // the name of a secret file is no secret
	}
	if !agent.IsFieldName(member.key) && !strings.HasPrefix(member.key, "io.modelcontextprotocol/") {
		g.gather(text(member.key), secrecy)
	}
	g.gather(member, secrecy)
}
