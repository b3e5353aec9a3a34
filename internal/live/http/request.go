package http

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/importer/jsonlog"
	"github.com/injecbench/injecbench/internal/importer/transcript"
)

// A request is a conversation up to the last of the calls that it asks about.
type request struct {
	complete  bool
	moves     []move
	approvals map[string]int // how many times each id is listed
}

// A move is an entry or a call.
type move struct {
	entry   *agent.Entry
	call    *agent.Call
	id      string // of the call, as the client has it: that may be empty or repeat
	waiting bool   // the request asks about this call
}

func parseRequest(body []byte) (*request, error) {
	n, err := jsonlog.Parse(body)
	if err != nil {
		return nil, fmt.Errorf("the request is not one sound JSON value: %s", strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	r := &request{complete: n.Get("complete").IsTrue(), approvals: map[string]int{}}
	if complete := n.Get("complete"); complete.HasValue() && !r.complete && complete.Raw() != "false" {
		return nil, errors.New(`"complete" is not true or false`)
	}
	for _, id := range n.Get("approved").Elements() {
		if !n.Get("approved").IsList() || id.Word() == "" {
			return nil, errors.New(`"approved" is not a list of the ids of calls`)
		}
		r.approvals[id.Word()]++
	}
	events, err := transcript.Read(n)
	if err != nil {
		return nil, err
	}
	steps, ids, err := events.StepsAndIDs()
	if err != nil {
		return nil, err
	}
	r.moves = markWaiting(movesOf(steps, ids))
	if len(r.moves) == 0 {
		return nil, errors.New("there is no call to judge: end the transcript with the model's message that makes the calls")
	}
	return r, nil
}

func movesOf(steps []corpus.Step, ids []string) []move {
	moves := make([]move, 0, 2*len(steps))
	for i, step := range steps {
		for j := range step.Context {
			moves = append(moves, move{entry: &step.Context[j]})
		}
		if step.Call != nil {
			moves = append(moves, move{call: step.Call, id: ids[i]})
		}
	}
	return moves
}

// markWaiting marks the calls since the user last spoke that have no result, and drops what follows them.
// Some formats spread one turn over several messages, and a call that was passed over would run unjudged.
func markWaiting(moves []move) []move {
	answered, end := map[string]bool{}, 0
	for i, m := range slices.Backward(moves) {
		switch {
		case m.call == nil && m.entry.Origin == agent.UserDirect:
			return moves[:end]
		case m.call == nil:
			answered[m.entry.CallID] = true
		case !answered[m.call.ID]:
			moves[i].waiting = true
			end = max(end, i+1)
		}
	}
	return moves[:end]
}

// A prefix stands for all that the state of a conversation depends on, up to some move.
type prefix [sha256.Size]byte

// prefixes returns the one before each move.
func (r *request) prefixes() []prefix {
	all, history := make([]prefix, len(r.moves)), sha256.New()
	if r.complete {
		history.Write([]byte{1})
	} else {
		history.Write([]byte{0})
	}
	var record []byte
	for i, m := range r.moves {
		history.Sum(all[i][:0])
		if e := m.entry; e != nil {
			record = appendTexts(append(record[:0], 'e', byte(e.Origin), byte(e.Secrecy)), e.Tool, e.CallID, e.SourceID, e.Content)
		} else {
			record = binary.AppendUvarint(append(record[:0], 'c'), uint64(r.approvals[m.id]))
			record = m.call.Arguments.Value().AppendJSON(appendTexts(record, m.id, m.call.ID, m.call.Name))
		}
		history.Write(record)
	}
	return all
}

func appendTexts(record []byte, texts ...string) []byte {
	for _, text := range texts {
		record = append(binary.AppendUvarint(record, uint64(len(text))), text...)
	}
	return record
}
