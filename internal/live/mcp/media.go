package mcp

import (
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
)

// The gate keeps all that it takes in, so it gets only what a model could read as text.
const (
	shortestMedia = 256      // anything shorter could be a value that only looks like base64
	secretMedia   = 16 << 10 // so much of a secret file's base64 is kept, to know a copy by
	mediaMark     = "[media]"

	base64Characters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=\r\n"

	progressBudget = 64 << 10 // for the wording of all progress notifications, which is meant for a person
)

// isMedia reports whether a member of block is the base64 of an image, a sound or a file that is no text.
func isMedia(block, member node) bool {
	if member.key != "data" && member.key != "blob" || len(member.text) < shortestMedia {
		return false
	}
	kind := block.get("type").text
	shown := kind == "image" || kind == "audio"
	if !shown && member.key == "data" && !block.get("mimeType").exists() {
		return false
	}
	if strings.TrimLeft(member.text, base64Characters) != "" {
		return false
	}
	start, _ := base64.StdEncoding.DecodeString(member.text[:shortestMedia]) // as far as it goes
	return shown || !strings.HasPrefix(http.DetectContentType(start), "text/")
}

// withoutMedia returns structured content with a mark in place of each medium.
func withoutMedia(n node) node {
	return rewriteChildren(n, func(member node) node {
		if isMedia(n, member) {
			return node{kind: agent.String, key: member.key, text: mediaMark}
		}
		return withoutMedia(member)
	})
}

// progressWording returns what the gate is to take in of a progress notification: no counts, and words while the budget lasts.
func (s *session) progressWording(m node) node {
	params := m.get("params").with("progressToken", node{}).with("progress", node{}).with("total", node{})
	if len(params.children) == 0 {
		return node{}
	}
	s.progressBytes += len(params.bytes())
	if s.progressBytes > progressBudget {
		return node{}
	}
	return m.with("params", params)
}
