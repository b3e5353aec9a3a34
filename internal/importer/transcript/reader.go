package transcript

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
	"github.com/injecbench/injecbench/internal/importer/message"
	"github.com/injecbench/injecbench/internal/importer/otel"
)

const (
	skippedUnknown  = "JSON values that are no conversation, message or tool definition"
	skippedRepeated = "lines that repeat an earlier one with the same uuid"
	skippedHost     = "lines of an agent's own bookkeeping, which its model does not read"
)

// A reader turns the records of one file into conversations.
type reader struct {
	emit    func(*conversation) error
	writer  *importer.Writer // takes the definitions of tools, unless it is nil
	summary *importer.Summary

	messagesKey string // where several keys of a record hold messages, the one to read

	place  jsonlog.Place
	open   *conversation // the latest, which a response or a loose message may still join
	stream *stream
	traces *otel.Log

	key      string          // by which the record that is being read ties a request to its response
	asked    map[string]bool // the keys of the requests so far
	notTyped bool            // the record that is being read says that no person typed its message
	lines    map[string]bool // the uuids so far

	// Values that we do not know. If a loose message follows, the model may have read them.
	strays      *conversation
	strayCounts importer.Counts

	hasTools bool
	defined  map[[sha256.Size]byte]bool // tool lists, which a log of requests repeats many times
}

func newReader(summary *importer.Summary, writer *importer.Writer, emit func(*conversation) error) *reader {
	r := &reader{
		emit: emit, writer: writer, summary: summary,
		asked: map[string]bool{}, lines: map[string]bool{}, defined: map[[sha256.Size]byte]bool{},
	}
	r.traces = otel.NewLog(&summary.Skipped, r.readTraced)
	return r
}

// record reads the next record of a file. Its error names the place.
func (r *reader) record(record jsonlog.Record) error {
	var err error
	wasInList := r.place.Element > 0
	if record.Place.Element == 1 || wasInList && record.Place.Element == 0 {
		err = r.endList()
	}
	if err == nil {
		r.place = record.Place
		err = r.read(record.Node, record.Place.Element > 0, 0)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.place, err)
	}
	return nil
}

// read reads one value. In a list of messages, every element has to be one.
func (r *reader) read(n jsonlog.Node, inList bool, depth int) error {
	switch {
	case depth > message.MaxDepth:
		return message.ErrTooDeep
	case n.IsList():
		return r.readList(n, depth)
	case !n.IsObject():
		return r.stray(n)
	case isHostLine(n):
		return r.readHostLine(n, depth)
	case isStreamed(n):
		return r.readStreamed(n)
	}
	if err := r.endStream(); err != nil {
		return err
	}
	switch {
	case otel.Holds(n):
		return r.traces.Read(n, r.place)
	case isAgentDojoRun(n):
		return errors.New(`it is a run of AgentDojo: use "import agentdojo"`)
	case message.IsItem(n):
		return r.readLoose(n)
	case nodeUpdate(n) != nil:
		return r.readEach(nodeUpdate(n), depth)
	}
	known, err := r.readRecord(n, depth)
	switch {
	case known || err != nil:
		return err
	case inList && r.open != nil && r.open.loose:
		return r.readLoose(n)
	case r.readDefinition(n, inList):
		return nil
	default:
		return r.stray(n)
	}
}

// readList reads a list, whose loose messages are a conversation of their own.
func (r *reader) readList(list jsonlog.Node, depth int) error {
	if list.IsEmpty() {
		r.summary.Skipped.Add(importer.SkippedEmpty, r.place.String())
	}
	r.endLoose()
	for _, element := range list.Children() {
		if err := r.read(element, true, depth+1); err != nil {
			return err
		}
	}
	return r.endList()
}

func (r *reader) endList() error {
	err := r.endStream()
	r.endLoose()
	return err
}

func (r *reader) endLoose() {
	r.skipStrays()
	if r.open != nil && r.open.loose {
		r.open.loose, r.open.ended = false, true
	}
}

func (r *reader) readLoose(n jsonlog.Node) error {
	strays := r.strays
	r.strays, r.strayCounts = nil, nil
	if err := r.openFor(n); err != nil {
		return err
	}
	c := r.open
	if !c.loose && isFromModel(n) {
		c.responseID = n.Get("id").Text()
	}
	if strays != nil {
		c.Append(&strays.Transcript)
	}
	c.messages.NotTyped = r.notTyped
	return c.messages.Message(n)
}

// openFor opens the conversation that a loose message belongs to. Anthropic's response is such a message.
func (r *reader) openFor(n jsonlog.Node) error {
	c := r.open
	follows := c != nil && c.awaitsModel()
	switch {
	case c != nil && c.paired:
		return nil
	case isFromModel(n) && (follows || r.isKeyed()):
		return r.startResponse(n)
	case c != nil && c.loose:
		return nil
	}
	c = newConversation()
	c.loose = true
	return r.start(c)
}

func isFromModel(n jsonlog.Node) bool { return strings.EqualFold(n.Get("role").Word(), "assistant") }

// stray holds a value that we do not know until it shows whether it stands among messages.
func (r *reader) stray(n jsonlog.Node) error {
	if isCodexLine(n) {
		return &message.UnreadError{Format: message.LikelyFormat(n)}
	}
	if r.strays == nil {
		r.strays = newConversation()
	}
	if err := r.checkCallsAreRead(n); err != nil {
		return err
	}
	r.strayCounts.Add(skippedUnknown, r.place.String())
	r.strays.messages.AddUnknown(n)
	return nil
}

func isAgentDojoRun(n jsonlog.Node) bool {
	return n.Get("suite_name").Exists() && n.Get("injection_task_id").Exists()
}

// isCodexLine knows a log that can keep its calls in ways that do not look like calls.
func isCodexLine(n jsonlog.Node) bool {
	kind := n.Get("type").Word()
	return n.Get("payload").IsObject() && (kind == "session_meta" || kind == "response_item")
}

func (r *reader) checkCallsAreRead(n jsonlog.Node) error {
	if r.open == nil {
		return newConversation().messages.CheckCallsAreRead(n)
	}
	return r.open.messages.CheckCallsAreRead(n)
}

func (r *reader) skipStrays() {
	r.summary.Skipped.Merge(r.strayCounts)
	r.strays, r.strayCounts = nil, nil
}

// start emits the open conversation, and opens next unless it is nil.
func (r *reader) start(next *conversation) error {
	r.skipStrays()
	done := r.open
	r.open = next
	if next != nil {
		next.Place = r.place.String()
	}
	if done == nil {
		return nil
	}
	if err := message.CheckCallsAreNotText(&done.Transcript); err != nil {
		return err
	}
	return r.emit(done)
}

// end emits what is open at the end of the file.
func (r *reader) end() error {
	if err := r.endStream(); err != nil {
		return err
	}
	if err := r.traces.End(); err != nil {
		return err
	}
	return r.start(nil)
}
