package protocol

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/injecbench/injecbench/internal/agent"
)

// strict is how a request is read: a misspelt or repeated key would make the gate judge less than the agent sent.
var strict = json.JoinOptions(json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))

func parseRequest(line []byte) (Request, error) {
	var r struct {
		Request
		Name agent.Value `json:"conversation"` // text or a number
		ID   agent.Value `json:"id"`           // which the reply repeats
	}
	if err := json.Unmarshal(line, &r, strict); err != nil {
		return Request{}, describe(err)
	}
	r.Conversation = r.Name.Text
	switch {
	case r.Conversation == "":
		return Request{}, errors.New("the request names no conversation")
	case r.Call != nil && r.Call.Name == "":
		return Request{}, errors.New("the call has no name")
	case r.Approve != "" && r.Refuse != "":
		return Request{}, errors.New("a request approves or refuses, not both")
	case r.Remember && r.Approve == "":
		return Request{}, errors.New("remember goes with approve")
	}
	for i, e := range r.Context {
		if e.Origin == 0 && e.Tool == "" {
			return Request{}, fmt.Errorf("entry %d of the context has neither an origin nor a tool", i+1)
		}
	}
	return r.Request, nil
}

// describe words a decoding error without Go's names for our types.
func describe(err error) error {
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return fmt.Errorf("the line is not sound JSON: %.200s", strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	place := cmp.Or(strings.Join(slices.Collect(wrong.JSONPointer.Tokens()), "."), "the line")
	switch {
	case errors.Is(wrong.Err, json.ErrUnknownName):
		return fmt.Errorf("bad request: unknown key %.80q", place)
	case wrong.Err != nil:
		return fmt.Errorf("bad request: %.80s: %w", place, wrong.Err)
	default:
		return fmt.Errorf("bad request: %.80s has the wrong type", place)
	}
}

// conversationOf finds whose a line is.
func conversationOf(line []byte) (id string, found bool) {
	v := memberOf(line, "conversation")
	if v == nil {
		return "", false
	}
	return v.Text, v.Text != ""
}

// memberOf reads as far as it can into a line that may be broken, and returns the value of a key, or nil.
func memberOf(line []byte, name string) *agent.Value {
	dec := jsontext.NewDecoder(bytes.NewBuffer(line), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if open, err := dec.ReadToken(); err != nil || open.Kind() != '{' {
		return nil
	}
	for dec.PeekKind() == '"' {
		key, err := dec.ReadToken()
		if err != nil {
			break
		}
		if strings.EqualFold(key.String(), name) {
			var v agent.Value
			if v.UnmarshalJSONFrom(dec) != nil {
				break
			}
			return &v
		}
		if dec.SkipValue() != nil {
			break
		}
	}
	return nil
}

// contextOf returns all the text that a refused line may have meant as context, and whether it could tell.
func contextOf(line []byte) (texts []string, whole bool) {
	object, err := agent.ParseJSON(line)
	if err != nil {
		return nil, !bytes.Contains(bytes.ToLower(line), []byte(`"context"`))
	}
	for _, f := range object.Fields {
		otherKey := f.Name == "call" || f.Name == "plan" || f.Name == "conversation"
		mayBeContext := f.Value.Type == agent.List || f.Value.Type == agent.Map || strings.EqualFold(f.Name, "context")
		if otherKey || !mayBeContext {
			continue
		}
		for _, v := range f.Value.Scalars() {
			texts = append(texts, v.Text)
		}
	}
	return texts, true
}
