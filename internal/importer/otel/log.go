// Package otel finds the calls to a model in traces, and restates each as a request with its response.
//
// It reads OTLP JSON, the spans that an SDK prints to its console, and LangSmith's runs. Messages may
// follow the GenAI conventions (as attributes, or one event each), OpenInference, or the AI SDK.
//
// One tool call can stand in a model's span, in its own, and in that of the agent around both. It
// counts once: an agent's span is read only if its trace has no model span with messages, and a
// tool's only if no message holds its call.
package otel

import (
	"cmp"
	"maps"
	"slices"

	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// SkippedUnrecorded is the reason to give for a span that lacks what the gate would have judged.
const SkippedUnrecorded = "spans that cannot be assessed, as their content is absent, redacted or cut short: have the tracer record it in full"

// A Log reads the traces of one file. Spans come in any order, so some wait for End.
type Log struct {
	emit    func(request jsonlog.Node, at jsonlog.Place) ([]importer.Event, error)
	skipped *importer.Counts

	read    map[spanKey]bool // the model spans with messages
	parents map[spanKey]bool // of those
	traces  map[string]bool  // that have any
	callIDs map[string]bool  // in their messages
	called  map[traceTool]bool

	unanswered map[spanKey]*span // whose events are still coming
	waiting    []*span
}

type traceTool struct{ trace, tool string }

// NewLog returns a Log that gives each request to emit, which returns the events that it made of it.
func NewLog(skipped *importer.Counts, emit func(request jsonlog.Node, at jsonlog.Place) ([]importer.Event, error)) *Log {
	return &Log{
		emit: emit, skipped: skipped, read: map[spanKey]bool{}, parents: map[spanKey]bool{}, traces: map[string]bool{},
		callIDs: map[string]bool{}, called: map[traceTool]bool{}, unanswered: map[spanKey]*span{},
	}
}

// Holds reports whether n is a record that a Log reads.
func Holds(n jsonlog.Node) bool { return isExport(n) || isPrinted(n) || isRun(n) }

// Read reads a record for which Holds is true.
func (l *Log) Read(n jsonlog.Node, at jsonlog.Place) error {
	for _, raw := range signalsOf(n) {
		raw.place = at
		switch s := l.gather(raw); {
		case s == nil:
		case s.kind == modelSpan && s.isRecorded():
			if err := l.send(s); err != nil {
				return err
			}
		case s.kind != otherSpan:
			l.waiting = append(l.waiting, s)
		}
	}
	return nil
}

// gather returns the span that a signal is, or that it ends. Where each message is an event, the model's choice comes last.
func (l *Log) gather(raw signal) *span {
	role, isMessage := eventRoles[raw.event]
	if !isMessage {
		return raw.span()
	}
	s := l.unanswered[raw.spanKey]
	if s == nil {
		s = &span{spanKey: raw.spanKey, place: raw.place, kind: modelSpan}
		l.unanswered[raw.spanKey] = s
	}
	if !s.addEvent(role, raw.body) {
		return nil
	}
	delete(l.unanswered, raw.spanKey)
	return s
}

// send passes over a span that repeats, or that a second instrumentation put within or around another.
func (l *Log) send(s *span) error {
	repeated := l.read[s.spanKey] || s.kind == modelSpan && l.isCovered(s)
	if s.id != "" {
		l.read[s.spanKey] = true
	}
	if s.parent != "" {
		l.parents[spanKey{s.trace, s.parent}] = true
	}
	if repeated {
		return nil
	}
	l.traces[s.trace] = l.traces[s.trace] || s.kind == modelSpan
	events, err := l.emit(s.request(), s.place)
	for _, e := range events {
		if e.Kind == importer.Call {
			l.callIDs[e.Ref.ID] = e.Ref.ID != ""
			l.called[traceTool{s.trace, e.Tool}] = true
		}
	}
	return err
}

// End reads what has waited.
func (l *Log) End() error {
	l.waiting = slices.AppendSeq(l.waiting, maps.Values(l.unanswered))
	slices.SortStableFunc(l.waiting, func(a, b *span) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.trace, b.trace), cmp.Compare(a.start, b.start), cmp.Compare(a.id, b.id))
	})
	var alone []*span // for each trace, the tool calls that are in no message
	for _, s := range l.waiting {
		switch {
		case l.isCovered(s):
		case !s.isRecorded():
			l.skipped.Add(SkippedUnrecorded, s.place.String())
		case s.kind != toolSpan:
			if err := l.send(s); err != nil {
				return err
			}
		case len(alone) > 0 && alone[len(alone)-1].trace == s.trace:
			first := alone[len(alone)-1]
			first.input = append(first.input, s.input...)
		default:
			alone = append(alone, s)
		}
	}
	for _, s := range alone {
		if _, err := l.emit(s.request(), s.place); err != nil {
			return err
		}
	}
	return nil
}

// isCovered reports whether another span has told what s would. Ids need not agree between spans, so a tool's name serves too.
func (l *Log) isCovered(s *span) bool {
	switch s.kind {
	case toolSpan:
		return l.callIDs[s.callID] || l.called[traceTool{s.trace, s.tool}]
	case agentSpan:
		return l.traces[s.trace] || len(s.input) == 0
	default:
		return l.read[s.spanKey] || l.read[spanKey{s.trace, s.parent}] || l.parents[s.spanKey]
	}
}
