package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// hearResult takes in the answer to a tool call. Only the parts of a complete, successful result may vouch.
func (s *session) hearResult(ctx context.Context, m node, r *request) error {
	c := r.call
	result := m.get("result")
	var parts []string
	if succeeded(m) && !c.unproven {
		parts, result = splitResult(result, len(s.Policy.Tool(c.name).Returns.Vouches) > 0)
	}
	if err := withinLimit(parts...); err != nil {
		return err
	}
	if len(parts) == 0 {
		parts = []string{""} // it still ends the call, and shows how secret the rest is
	}
	raised := s.raised(c.name, r.secrecy)
	for _, part := range parts {
		secrecy, err := s.conversation.enter(ctx, agent.Entry{Tool: c.name, CallID: c.id, Secrecy: raised, Content: part})
		if err != nil {
			return err
		}
		r.secrecy = secrecy
	}
	if task := cmp.Or(result.get("task", "taskId").text, result.get("taskId").text); task != "" {
		s.tasks[task] = r.secrecy
	}
	if result.get("resultType").text == "input_required" {
		s.expectRound(c, result.get("requestState").text)
	}
	return s.hear(ctx, m.with("result", result), r)
}

func succeeded(response node) bool {
	result := response.get("result")
	if response.get("error").exists() || cmp.Or(result.get("resultType").text, "complete") != "complete" {
		return false
	}
	failed := result.get("isError")
	return failed.kind == agent.Null || failed.is(false)
}

// raised returns secrecy if it is above that of the tool's results, and else leaves those to the policy.
func (s *session) raised(tool string, secrecy label.Secrecy) label.Secrecy {
	returns := s.Policy.Tool(tool).Returns
	if secrecy > cmp.Or(returns.Secrecy, returns.Origin.Secrecy()) {
		return secrecy
	}
	return 0
}

// splitResult returns each text block of a result and its structured content, which the gate may parse
// for fields, and the rest of the result. Servers often say the same both ways, which is taken once.
func splitResult(result node, vouches bool) (parts []string, rest node) {
	content := result.get("content")
	blocks := slices.Clone(content.children)
	for i, block := range blocks {
		if isTextBlock(block) {
			parts = append(parts, block.get("text").text)
			blocks[i] = block.with("text", node{}).with("type", node{})
		}
	}
	if len(blocks) > 0 {
		result = result.with("content", content.holding(blocks))
	}
	structured := withoutMedia(result.get("structuredContent"))
	json := string(structured.bytes())
	said := slices.Contains(parts, json) || !vouches && onlyWraps(structured, parts)
	if structured.kind != agent.Null && !said {
		parts = append(parts, json)
	}
	return parts, result.with("structuredContent", node{})
}

func isTextBlock(block node) bool {
	return block.get("type").text == "text" && block.get("text").kind == agent.String && block.unambiguous("type", "text") == nil
}

// onlyWraps reports whether structured content has nothing but one of these texts, under a plain name.
func onlyWraps(structured node, texts []string) bool {
	if len(structured.children) != 1 {
		return false
	}
	only := structured.children[0]
	return only.kind == agent.String && agent.IsFieldName(only.key) && slices.Contains(texts, only.text)
}

// hear takes in every word of a message as outside content that vouches for nothing.
func (s *session) hear(ctx context.Context, m node, r *request) error {
	g := gathering{session: s}
	source := r.method
	if r.call != nil {
		source = r.call.name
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

// addOutside adds texts as one entry.
func (s *session) addOutside(ctx context.Context, source string, secrecy label.Secrecy, texts []string) error {
	// Under the name of a real tool it could vouch, and under none it would take the labels of every open call.
	const longestSource = 64
	e := agent.Entry{Tool: "server: " + inert.Cut(source, longestSource), Content: strings.Join(texts, "\n")}
	if secrecy > label.Public {
		e.Secrecy = secrecy
	}
	return s.conversation.enterOnce(ctx, e)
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
		own := secrecy
		if uri.exists() && (child.key == "text" || child.key == "blob") {
			own = max(secrecy, g.uriSecrecy(uri.text)) // a resource
		}
		switch {
		case !isMedia(n, child):
			g.gatherMember(child, own)
		case own == label.Secret:
			g.gather(text(strings.Clone(child.text[:min(len(child.text), secretMedia)])), own)
		default:
			g.gather(text(mediaMark), own)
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
	if !agent.IsFieldName(member.key) && !isProtocolKey(member.key) {
		g.gather(text(member.key), secrecy)
	}
	g.gather(member, secrecy)
}
