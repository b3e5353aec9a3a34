// Package eventlog keeps a conversation's events as JSON lines: a line with the format's version, and then one
// line an event, so that a log can be appended to. It holds content as it was read, secrets included.
package eventlog

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/injecbench/injecbench/internal/agent"
)

// version is that of the format which is written. A later one is refused, since an event that is skipped could be a restriction.
const version = 1

type header struct {
	Version int `json:"injecbenchEvents"`
}

// A record is an event under the name of its kind.
type record struct {
	Entered   *agent.Entered   `json:"entered,omitzero"`
	Proposed  *agent.Proposed  `json:"proposed,omitzero"`
	Approved  *agent.Approved  `json:"approved,omitzero"`
	Refused   *agent.Refused   `json:"refused,omitzero"`
	Ran       *agent.Ran       `json:"ran,omitzero"`
	Planned   *agent.Planned   `json:"planned,omitzero"`
	Located   *agent.Located   `json:"located,omitzero"`
	Restarted *agent.Restarted `json:"restarted,omitzero"`
	Resumed   *agent.Resumed   `json:"resumed,omitzero"`
	Missed    *agent.Missed    `json:"missed,omitzero"`
}

func recordOf(event agent.Event) record {
	return record{
		as[agent.Entered](event), as[agent.Proposed](event), as[agent.Approved](event), as[agent.Refused](event), as[agent.Ran](event),
		as[agent.Planned](event), as[agent.Located](event), as[agent.Restarted](event), as[agent.Resumed](event), as[agent.Missed](event),
	}
}

func as[E agent.Event](event agent.Event) *E {
	if e, ok := event.(E); ok {
		return &e
	}
	return nil
}

func (r record) event() (agent.Event, error) {
	events := slices.Concat(
		some(r.Entered), some(r.Proposed), some(r.Approved), some(r.Refused), some(r.Ran),
		some(r.Planned), some(r.Located), some(r.Restarted), some(r.Resumed), some(r.Missed),
	)
	if len(events) != 1 {
		return nil, fmt.Errorf("it has %d events, not one", len(events))
	}
	return events[0], nil
}

func some[E agent.Event](e *E) []agent.Event {
	if e == nil {
		return nil
	}
	return []agent.Event{*e}
}

// Write writes a whole log.
func Write(w io.Writer, events []agent.Event) error {
	if err := json.MarshalEncode(jsontext.NewEncoder(w), header{Version: version}); err != nil {
		return err
	}
	return Append(w, events)
}

// Append writes further events at the end of a log.
func Append(w io.Writer, events []agent.Event) error {
	enc := jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true))
	for _, e := range events {
		if err := json.MarshalEncode(enc, recordOf(e)); err != nil {
			return err
		}
	}
	return nil
}

// Read returns the events of a log. One that is cut short or damaged is refused whole.
func Read(r io.Reader) ([]agent.Event, error) {
	dec := jsontext.NewDecoder(r)
	var h header
	if err := json.UnmarshalDecode(dec, &h); err != nil || h.Version == 0 {
		return nil, errors.New("line 1: not the start of an event log")
	}
	if h.Version != version {
		return nil, fmt.Errorf("the event log has version %d, and this release reads version %d (upgrade injecbench)", h.Version, version)
	}
	return readEvents(dec, 2)
}

// ReadMore returns the events that were appended to a log, of which r holds only those.
func ReadMore(r io.Reader) ([]agent.Event, error) { return readEvents(jsontext.NewDecoder(r), 1) }

func readEvents(dec *jsontext.Decoder, firstLine int) ([]agent.Event, error) {
	var events []agent.Event
	for {
		event, err := readEvent(dec)
		if errors.Is(err, io.EOF) {
			return events, nil
		}
		if err != nil {
			return nil, fmt.Errorf("line %d of the event log: %w", firstLine+len(events), err)
		}
		events = append(events, event)
	}
}

func readEvent(dec *jsontext.Decoder) (agent.Event, error) {
	var r record
	if err := json.UnmarshalDecode(dec, &r, json.RejectUnknownMembers(true)); err != nil {
		return nil, err
	}
	return r.event()
}
