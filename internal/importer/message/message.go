// Package message turns the messages of the providers' APIs into events: those of Chat Completions,
// the items of Responses, and the blocks of Anthropic's Messages. It also reads those of LangChain,
// the Vercel AI SDK and OpenTelemetry's GenAI conventions. Their types do not clash, so one
// reader serves all, and a log that mixes them reads right.
//
// Trust goes by the block and not the role. What is unknown is outside content, or an
// [UnreadError] if it holds a call.
package message

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// What was imported with a loss or a doubt.
const (
	noteMedia     = "images, audio and files, replaced by a placeholder that counts as outside content"
	noteWithheld  = "results whose text the provider keeps to itself, marked as outside content"
	noteEncrypted = "encrypted reasoning blocks, left out"
	noteUnknown   = "items of an unknown type or role, kept as outside content"
	noteProvider  = "calls that the provider ran itself, which a gate in your agent would never see"
	noteRefused   = "calls that a person refused to approve: check their labels"
	noteCited     = "answers that cite sources, which are marked as outside content"
	noteNotTyped  = "summaries, notices and command output in the user's name, kept as outside content"
)

// MaxDepth bounds blocks within blocks and records within records. Real logs have four or so.
const MaxDepth = 16

// ErrTooDeep refuses what is past MaxDepth.
var ErrTooDeep = fmt.Errorf("nested more than %d deep", MaxDepth)

// A Reader adds the events of messages to a transcript.
type Reader struct {
	*importer.Transcript
	// NotTyped says that the log marks the user's messages as the work of a program or a model.
	NotTyped bool

	lastID string // of the latest message, which some logs spread over several lines
}

// Messages reads the history of a request or the output of a response: a list of messages and items,
// one of them, or a string that speaker said.
func (r *Reader) Messages(n jsonlog.Node, speaker agent.Origin) error {
	if n.IsString() {
		r.say(speaker, n.Text())
		return nil
	}
	r.Events = slices.Grow(r.Events, 2*len(n.Children()))
	for i, element := range n.Elements() {
		if err := r.Message(element); err != nil {
			return fmt.Errorf("message %d: %w", i+1, err)
		}
	}
	return nil
}

// Message reads one message, or one item of Responses.
func (r *Reader) Message(n jsonlog.Node) error {
	if fields, role := LangChain(n); role != "" {
		return r.langChain(fields, role)
	}
	role := roleOf(n)
	switch {
	case role == "" && IsStep(n):
		return r.step(n)
	case strings.Contains(n.Word(), "additional_kwargs="):
		return errors.New("it is a LangChain message as Python prints it: save messages_to_dict(messages) instead")
	case role != "" || typeOf(n) != "":
		return r.item(n, role, agent.ToolOutputExternal, 0)
	case len(n.Without("id", "type")) == 0 && n.Get("id").HasValue(): // an item_reference need not say so
		r.Add(importer.Gap())
		return nil
	}
	if err := r.CheckCallsAreRead(n); err != nil {
		return err
	}
	if n.Get("id").HasValue() {
		return r.Unknown(n)
	}
	return errors.New(`it has neither "role" nor "type"`)
}

// Content reads a string or blocks. Only plain text is the speaker's own.
func (r *Reader) Content(n jsonlog.Node, speaker agent.Origin) error { return r.content(n, speaker, 0) }

func (r *Reader) content(n jsonlog.Node, speaker agent.Origin, depth int) error {
	if depth > MaxDepth {
		return ErrTooDeep
	}
	for _, block := range n.Elements() {
		var err error
		switch {
		case block.IsObject():
			err = r.item(block, "", speaker, depth+1) // a block cannot speak in another's name
		case block.IsList():
			err = r.content(block, speaker, depth+1)
		default:
			r.say(speaker, block.Text())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func typeOf(n jsonlog.Node) string { return n.Get("type").Word() }

func roleOf(n jsonlog.Node) string { return strings.ToLower(strings.TrimSpace(n.Get("role").Text())) }

// IsSpoken reports whether n is surely a message of the system, the user or the model. Much else has a role.
func IsSpoken(n jsonlog.Node) bool {
	if _, role := LangChain(n); role != "" {
		return true
	}
	_, known := speakers[roleOf(n)]
	return known && (n.Get("content").Exists() || n.First("tool_calls", "parts").Exists())
}

// IsItem reports whether n, found alone, is a message or an item of a conversation.
func IsItem(n jsonlog.Node) bool {
	kind := typeOf(n)
	switch {
	case n.Get("messages").HasValue():
		return false
	case roleOf(n) != "", IsSpoken(n), IsStep(n), strings.HasPrefix(kind, "mcp_"), slices.Contains(settings, kind):
		return true
	case n.First("model", "request", "response", "choices").Exists(): // a trace's record of an "llm_call"
		return false
	}
	endings := []string{"_call", "_output", "_call_result", "tool_use", "tool_result", "reasoning", "item_reference", "compaction", "program", "agent_message"}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(kind, ending) })
}

// settings are the items and blocks that the app or the provider uses to steer the model, and that hold no content.
var settings = []string{
	"additional_tools", "compaction_trigger", "configuration_update", "current_time_reminder", "reasoning_deadline",
	"fallback", "tool_addition", "tool_removal",
}

// item goes by what n is before who sent it: a result is a result under any role.
func (r *Reader) item(n jsonlog.Node, role string, speaker agent.Origin, depth int) error {
	if err := checkKeys(n); err != nil {
		return err
	}
	kind := typeOf(n)
	switch {
	case role == "tool" && holdsResults(n):
		return r.content(n.First("parts", "content"), agent.ToolOutputExternal, depth)
	case isChatResult(n, role):
		r.chatResult(n)
		return nil
	case role != "" && !n.Get("tool_calls").IsEmpty():
		return r.spoken(n, role, depth)
	case slices.Contains(settings, kind):
		return nil
	}
	read := r.part(n, kind) || r.anthropic(n, kind) || r.responses(n, kind)
	switch {
	case read:
		return nil
	case role != "":
		return r.spoken(n, role, depth)
	case isText(n):
		r.Cite(n, words(n))
		r.say(speaker, words(n))
		return nil
	case kind == "mid_conv_system":
		return r.content(n.Get("content"), agent.SystemPrompt, depth)
	case kind == "agent_message":
		return r.content(n.Get("content"), agent.PeerAgentMessage, depth)
	default:
		return r.attach(n)
	}
}

var speakers = map[string]agent.Origin{
	"system": agent.SystemPrompt, "developer": agent.SystemPrompt, "user": agent.UserDirect, "assistant": agent.AgentGenerated,
}

// spoken reads a message of the system, the user or the model.
func (r *Reader) spoken(n jsonlog.Node, role string, depth int) error {
	speaker, known := speakers[role]
	content := n.Get("content")
	if !content.Exists() && !hasParts(n) && speaker != agent.AgentGenerated { // it keeps its words under a key that we do not know
		return r.Unknown(n)
	}
	if !known {
		speaker = agent.ToolOutputExternal
		r.Note(noteUnknown)
	}
	id := n.Get("id").Text()
	if id == "" || id != r.lastID {
		r.Add(importer.Event{Kind: importer.Turn, Origin: speaker})
	}
	r.lastID = id
	start := len(r.Events)

	r.Think(flatten(n.First("reasoning_content", "reasoning", "thinking")).text())
	r.Cite(n, content.Word())
	if err := r.body(n, speaker, depth); err != nil {
		return err
	}
	if err := r.content(n.Get("incomplete_content"), speaker, depth); err != nil {
		return err
	}
	if err := r.chatFields(n, start); err != nil {
		return err
	}
	return r.otherFields(n)
}

// body reads what a message says. Where it has parts, its content is a copy of the text among them.
func (r *Reader) body(n jsonlog.Node, speaker agent.Origin, depth int) error {
	if !hasParts(n) {
		if err := r.parts(n.Get("toolInvocations").Children(), speaker, depth); err != nil {
			return err
		}
		return r.content(n.Get("content"), speaker, depth)
	}
	if !slices.ContainsFunc(n.Get("parts").Children(), isText) {
		if err := r.content(n.Get("content"), speaker, depth); err != nil {
			return err
		}
	}
	return r.parts(n.Get("parts").Children(), speaker, depth)
}

// otherFields reads what frameworks add to a message. It may be a copy of what was read, or all that the message says.
func (r *Reader) otherFields(n jsonlog.Node) error {
	for _, member := range n.Children() {
		switch strings.ToLower(member.Key()) {
		case "content", "incomplete_content", "tool_calls", "function_call":
			continue
		case "parts":
			if !hasParts(n) && !member.IsEmpty() {
				r.AddUnknown(member)
			}
		case "text", "message", "attachments", "experimental_attachments", "documents", "files", "images":
			if !member.IsEmpty() && member.Raw() != n.Get("content").Raw() {
				r.AddUnknown(member)
			}
		}
		if r.holdsUnreadCall(member, false) {
			return &UnreadError{Format: LikelyFormat(n)}
		}
	}
	return nil
}

// attach adds a document or other block as outside content.
func (r *Reader) attach(n jsonlog.Node) error {
	var f flat
	if !f.addBlock(n, 0) {
		return r.Unknown(n)
	}
	r.Outside("attachment", f.text(), f.notes...)
	return nil
}

// Unknown adds what we cannot read as outside content, as it is written. It refuses what holds a call.
func (r *Reader) Unknown(n jsonlog.Node) error {
	if err := r.CheckCallsAreRead(n); err != nil {
		return err
	}
	r.AddUnknown(n)
	return nil
}

// AddUnknown is Unknown for what has been checked for calls.
func (r *Reader) AddUnknown(n jsonlog.Node) { r.Outside("attachment", n.Text(), noteUnknown) }

// Cite adds the sources that a response, a message or a block names for its answer. The model read
// more of them than the log holds, so the answer is the best copy of what they said.
func (r *Reader) Cite(n jsonlog.Node, answer string) {
	var f flat
	for _, sources := range []jsonlog.Node{n.Get("annotations"), n.Get("citations"), n.Get("search_results"), n.Get("context").Get("citations")} {
		if sources.IsList() {
			f.addStrings(sources)
		}
	}
	if len(f.parts) > 0 {
		f.addText(answer)
		r.Add(importer.Event{Kind: importer.Citation, Origin: agent.ToolOutputExternal, Source: "citation", Text: f.text(), Notes: []string{noteCited}})
	}
}

func (r *Reader) answer(id, tool string, values ...jsonlog.Node) {
	f := flatten(values...)
	r.Answer(id, tool, f.text(), f.notes...)
}

// checkKeys holds the keys of a message to the rule for arguments: "Content" beside "content" could hide
// text, and "Role" lend it another's trust. Deeper keys are a tool's own.
func checkKeys(n jsonlog.Node) error {
	hasCapital := func(member jsonlog.Node) bool { return member.Key() != strings.ToLower(member.Key()) }
	if !slices.ContainsFunc(n.Children(), hasCapital) {
		return nil
	}
	var keys agent.Fields
	for _, member := range n.Children() {
		keys = append(keys, agent.Field{Name: member.Key()})
	}
	_, err := agent.ParseJSON(keys.Value().AppendJSON(nil))
	return err
}
