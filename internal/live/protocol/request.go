package protocol

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
)

// parseRequest is strict: a misspelt or repeated key would make the gate judge less than the agent sent.
func parseRequest(line []byte) (Request, error) {
	var object agent.Value
	if err := json.Unmarshal(line, &object); err != nil {
		return Request{}, fmt.Errorf("the line is not sound JSON: %w", err)
	}
	var r struct {
		Request
		ID agent.Value `json:"conversation"`
	}
	dec := json.NewDecoder(bytes.NewReader(line))
	dec.DisallowUnknownFields()
	if err := dec.Decode(&r); err != nil {
		if wrong := new(json.UnmarshalTypeError); errors.As(err, &wrong) {
			field := strings.TrimPrefix(strings.TrimPrefix(wrong.Field, "Request."), "Step.")
			return Request{}, fmt.Errorf("bad request: %s cannot be a JSON %s", cmp.Or(field, "the line"), wrong.Value)
		}
		return Request{}, fmt.Errorf("bad request: %.200s", strings.TrimPrefix(err.Error(), "json: "))
	}
	if r.Conversation = r.ID.Text; r.Conversation == "" {
		return Request{}, errors.New("the request names no conversation")
	}
	if r.Call != nil && r.Call.Name == "" {
		return Request{}, errors.New("the call has no name")
	}
	for i, e := range r.Context {
		if e.Origin == 0 && e.Tool == "" {
			return Request{}, fmt.Errorf("entry %d of the context has neither an origin nor a tool", i+1)
		}
	}
	return r.Request, nil
}

// conversationOf reads as far as it can into a line that may be broken, to find whose it is.
func conversationOf(line []byte) (id string, found bool) {
	dec := json.NewDecoder(bytes.NewReader(line))
	if open, err := dec.Token(); err != nil || open != json.Delim('{') {
		return "", false
	}
	for dec.More() {
		key, err := dec.Token()
		var value json.RawMessage
		if err != nil || dec.Decode(&value) != nil {
			break
		}
		var v agent.Value
		if name, _ := key.(string); strings.EqualFold(name, "conversation") && json.Unmarshal(value, &v) == nil {
			return v.Text, v.Text != ""
		}
	}
	return "", false
}

// contextOf returns all the text that a refused line may have meant as context, and whether it could tell.
func contextOf(line []byte) (texts []string, whole bool) {
	var object agent.Value
	if json.Unmarshal(line, &object) != nil {
		return nil, !bytes.Contains(bytes.ToLower(line), []byte(`"context"`))
	}
	for _, f := range object.Fields {
		otherKey := f.Name == "call" || f.Name == "plan" || f.Name == "conversation"
		mayBeContext := f.Value.Type == agent.List || f.Value.Type == agent.Map || strings.EqualFold(f.Name, "context")
		if otherKey || !mayBeContext {
			continue
		}
		for _, v := range f.Value.Leaves("") {
			texts = append(texts, v.Text)
		}
	}
	return texts, true
}
