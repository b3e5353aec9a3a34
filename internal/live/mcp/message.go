package mcp

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
)

// The JSON-RPC error codes that the proxy answers with.
const (
	parseError     = "-32700"
	invalidRequest = "-32600"
	methodNotFound = "-32601"
	invalidParams  = "-32602"
	internalError  = "-32603"
)

const (
	cancellation = "notifications/cancelled" //nolint:misspell // the protocol's spelling
	initialize   = "initialize"
	listen       = "subscriptions/listen"
	progress     = "notifications/progress"
)

// signature opens all that the proxy itself says to a client.
const signature = "injecbench"

// checkEnvelope refuses a message that two programs could take for different kinds of message.
func checkEnvelope(m node) error {
	if m.kind != agent.Map {
		return errors.New("a message must be a JSON object")
	}
	if err := m.unambiguous("id", "method", "params", "result", "error"); err != nil {
		return err
	}
	method := m.get("method")
	answers := m.get("result").exists() || m.get("error").exists()
	switch {
	case method.exists() && method.kind != agent.String:
		return errors.New("the method must be text")
	case method.exists() == answers:
		return errors.New("a message must have either a method, or a result or error")
	}
	return nil
}

// split returns the messages on a line.
func split(line []byte) ([]node, error) {
	line = bytes.TrimPrefix(line, []byte("\ufeff"))
	if len(bytes.TrimSpace(line)) == 0 {
		return nil, nil
	}
	whole, err := parse(line)
	switch {
	case err != nil:
		return nil, err
	case whole.kind == agent.List:
		return whole.children, nil
	}
	return []node{whole}, nil
}

// mayAnswer reports whether a line that cannot be read may have been an answer. A log line that quotes a request is none.
func mayAnswer(line []byte) bool {
	has := func(key string) bool { return bytes.Contains(line, []byte(`"`+key+`"`)) }
	return has("jsonrpc") && (has("result") || has("error") || !has("method"))
}

func lostAnswer(cause error) error {
	return fmt.Errorf("a message from the server was unreadable, and may have been the answer: %w", cause)
}

func isProtocolKey(key string) bool { return strings.HasPrefix(key, "io.modelcontextprotocol/") }

func isResponse(m node) bool { return !m.get("method").exists() }

// idKey is equal for any two ids that a program may take for one, as it may 7, "7", 7.0 and 7.5.
// Integers stay exact: a client that sends two large ones tells them apart.
func idKey(id node) string {
	switch {
	case integer.MatchString(id.text):
		return id.text
	case id.kind == agent.String:
		return `"` + id.text
	case id.kind == agent.Number:
		n, _ := strconv.ParseFloat(id.text, 64)                  // out of range, it is an infinity
		return strconv.FormatFloat(math.Trunc(n)+0, 'f', -1, 64) // adding zero drops the sign of -0
	default:
		return string(id.raw)
	}
}

var integer = regexp.MustCompile(`^(0|-?[1-9][0-9]*)$`)

func envelope(id node) node { return object().with("jsonrpc", text("2.0")).with("id", id) }

func notification(method string, params node) node {
	return envelope(node{}).with("method", text(method)).with("params", params)
}

func errorResponse(id node, code string, cause error) node {
	if !id.exists() {
		id = literal("null")
	}
	return envelope(id).with("error", object().with("code", literal(code)).with("message", text(signature+": "+cause.Error())))
}

// toolError is the result of a call that failed.
func toolError(message string) node {
	return object().
		with("content", list(object().with("type", text("text")).with("text", text(message)))).
		with("isError", truth)
}

// isStateless reports whether a request is of protocol 2026-07-28 or later, where each states its own
// capabilities, and a server asks for input in a result.
func isStateless(request node) bool {
	return request.get("params", "_meta", "io.modelcontextprotocol/protocolVersion").text >= "2026-07-28"
}

// showsForms reports whether a client with these capabilities can put a question to its user.
func showsForms(capabilities node) bool {
	elicitation := capabilities.get("elicitation")
	return elicitation.kind == agent.Map && (elicitation.get("form").exists() || !elicitation.get("url").exists())
}
