package message

import (
	"strings"

	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// langChainRoles go by a message's type, or by its class less "Message" and "Chunk".
var langChainRoles = map[string]string{"system": "system", "human": "user", "ai": "assistant", "tool": "tool", "function": "function", "chat": "chat"}

// LangChain returns the fields and the role of a LangChain message, however it was saved: with
// messages_to_dict, dumpd, model_dump or JSON.stringify. The role is "" if n is none.
func LangChain(n jsonlog.Node) (fields jsonlog.Node, role string) {
	kind := typeOf(n)
	fields = n
	if class := n.Get("id").Children(); kind == "constructor" && len(class) > 0 {
		kind = class[len(class)-1].Word()
		fields = n.Get("kwargs")
	} else if n.Get("data").IsObject() {
		fields = n.Get("data")
	}
	role = langChainRoles[strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(kind, "Chunk"), "Message"))]
	if role == "" || !fields.Get("content").Exists() {
		return n, ""
	}
	if own := roleOf(fields); own != "" && role != "tool" {
		role = own
	}
	return fields, role
}

func (r *Reader) langChain(fields jsonlog.Node, role string) error {
	defer func(before bool) { r.NotTyped = before }(r.NotTyped)
	if fields.Get("additional_kwargs").Get("lc_source").Exists() { // middleware wrote it, such as a summary
		r.NotTyped = true
	}
	return r.item(fields, role, speakers[role], 0)
}

// callsOf returns the members of a message that list its calls. LangChain keeps those whose arguments
// are broken apart, and in early releases has only the provider's own.
func callsOf(n jsonlog.Node) (holder jsonlog.Node, broken []jsonlog.Node) {
	broken = n.Get("invalid_tool_calls").Children()
	if provider := n.Get("additional_kwargs"); provider.IsObject() && len(broken) == 0 && n.Get("tool_calls").IsEmpty() {
		return provider, nil
	}
	return n, broken
}
