package transcript

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"hash"
	"slices"
	"sync"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/x/outfile"
)

const skippedJoined = "API calls that a later one continues or repeats: they are part of its case"

// apiCalls makes whole conversations of a log of API calls, so that each tool call counts once. A request
// either names the response that it continues, or repeats all the history so far. Until all files are
// read, the events wait on disk, and memory holds a fingerprint for each message.
type apiCalls struct {
	mu         sync.Mutex
	spool      *outfile.Spool
	beginnings map[fingerprint]bool // of histories that some call goes on from
	// What an answer cited, by the history up to it. An app sends the answer back without that.
	cited map[fingerprint]citation
}

type citation struct {
	from   *exchange
	events []int
}

// An exchange is what memory holds of one API call.
type exchange struct {
	links
	id, place string
	sum       fingerprint
	events    outfile.Extent
	tooLarge  *importer.Transcript // in place of events
}

func newAPICalls() *apiCalls {
	return &apiCalls{beginnings: map[fingerprint]bool{}, cited: map[fingerprint]citation{}}
}

func (a *apiCalls) close() {
	if a.spool != nil {
		a.spool.Close()
	}
}

func (a *apiCalls) keep(c *conversation) (*exchange, error) {
	e := &exchange{links: c.links, id: c.ID, place: c.Place}
	if c.TooLarge() {
		e.tooLarge = &c.Transcript
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(c.Events); err != nil {
		return nil, err
	}
	sums := fingerprints(c.Events)

	a.mu.Lock()
	defer a.mu.Unlock()
	if !c.follows() {
		a.index(e, c.Events, sums)
	}
	var err error
	if a.spool == nil {
		a.spool, err = outfile.NewSpool("")
	}
	if err == nil {
		e.events, err = a.spool.Put(encoded.Bytes())
	}
	if err != nil {
		return nil, fmt.Errorf("cannot keep API calls in the folder for temporary files: %w", err)
	}
	return e, nil
}

func (a *apiCalls) index(e *exchange, events []importer.Event, sums []fingerprint) {
	e.sum = sums[len(events)]
	cited := map[fingerprint][]int{}
	for i, event := range events {
		switch {
		case sums[i] == fingerprint{}:
		case event.Kind == importer.Citation:
			cited[sums[i]] = append(cited[sums[i]], i)
		case sums[i] != e.sum:
			a.beginnings[sums[i]] = true
		}
	}
	for sum, indexes := range cited {
		if known, ok := a.cited[sum]; !ok || e.id < known.from.id { // whichever file is read first
			a.cited[sum] = citation{from: e, events: indexes}
		}
	}
}

type fingerprint [sha256.Size / 2]byte

// fingerprints returns that of the history before each event, and then that of all.
func fingerprints(events []importer.Event) []fingerprint {
	sums, history := make([]fingerprint, len(events)+1), sha256.New()
	for i, e := range events {
		sums[i+1] = sums[i]
		if isRepeated(events[i:]) {
			sums[i+1] = extend(history, e)
		}
	}
	return sums
}

// isRepeated reports whether a later request has to repeat the first of events. Apps and tracers drop the words that lead up to a call.
func isRepeated(events []importer.Event) bool {
	switch e := events[0]; e.Kind {
	case importer.Reasoning, importer.Citation, importer.Remark, importer.Turn:
		return false
	case importer.Content:
		leadsUp := len(events) > 1 && events[1].Kind == importer.Call
		return e.Origin != agent.AgentGenerated || !leadsUp
	default:
		return true
	}
}

func extend(history hash.Hash, e importer.Event) fingerprint {
	arguments := e.Arguments.Value().AppendJSON(nil)
	fmt.Fprintf(history, "%d %d %q %q %s %d %s", e.Kind, e.Origin, e.Ref.ID, e.Tool, arguments, len(e.Text), e.Text)
	return fingerprint(history.Sum(nil))
}

// A chain is the API calls of one conversation, the latest first.
type chain struct {
	calls  []*exchange
	broken bool // the earliest continues a call that is not in the logs
}

func (a *apiCalls) join(exchanges []*exchange, skipped *importer.Counts) ([]chain, error) {
	parents, err := parentsOf(exchanges)
	if err != nil {
		return nil, err
	}
	covered := map[*exchange]bool{}
	for _, e := range exchanges {
		covered[parents[e]] = true
	}
	var chains []chain
	used, heads := map[*exchange]bool{}, map[*exchange]bool{}
	take := func(e *exchange) {
		c := chainOf(e, parents)
		for _, link := range c.calls {
			used[link] = true
		}
		heads[e] = true
		chains = append(chains, c)
	}
	for _, e := range exchanges {
		if !e.follows() && a.beginnings[e.sum] {
			used[e] = true
		} else if !covered[e] {
			take(e)
		}
	}
	for _, e := range exchanges {
		if !used[e] { // the log runs in a circle
			take(e)
		}
		if !heads[e] {
			skipped.Add(skippedJoined, e.place)
		}
	}
	return chains, nil
}

// parentsOf gives each call the one that it continues or answers, if that is in the logs.
func parentsOf(exchanges []*exchange) (map[*exchange]*exchange, error) {
	responses, requests := map[string]*exchange{}, map[string][]*exchange{}
	for _, e := range exchanges {
		responses[e.responseID] = e
		requests[e.asks] = append(requests[e.asks], e)
	}
	parents := map[*exchange]*exchange{}
	for _, e := range exchanges {
		asked := requests[e.answers]
		switch {
		case e.previous != "":
			parents[e] = responses[e.previous]
		case e.answers == "" || len(asked) == 0:
		case slices.ContainsFunc(asked, func(other *exchange) bool { return other.sum != asked[0].sum }):
			return nil, fmt.Errorf("%s: the response to %.60q could belong to the request at %s or to that at %s: import each batch on its own",
				e.place, e.answers, asked[0].place, asked[len(asked)-1].place)
		default:
			parents[e] = asked[0]
		}
	}
	return parents, nil
}

func chainOf(e *exchange, parents map[*exchange]*exchange) (c chain) {
	for seen := map[*exchange]bool{}; e != nil && !seen[e]; e = parents[e] {
		seen[e] = true
		c.calls = append(c.calls, e)
		c.broken = e.follows()
	}
	return c
}

func (a *apiCalls) load(c chain) (*importer.Logged, error) {
	joined := &importer.Logged{ID: c.calls[0].id, Place: c.calls[0].place}
	if c.broken {
		joined.Add(importer.Gap())
	}
	instructions := map[string]bool{} // each request states them again
	for _, link := range slices.Backward(c.calls) {
		if link.tooLarge != nil {
			joined.Append(link.tooLarge)
		}
		events, err := a.withCitations(link)
		if err != nil {
			return nil, err
		}
		for _, e := range events {
			if e.Kind == importer.Content && e.Origin == agent.SystemPrompt && len(c.calls) > 1 {
				if instructions[e.Text] {
					continue
				}
				instructions[e.Text] = true
			}
			joined.Add(e)
		}
	}
	return joined, nil
}

// withCitations returns the events of e, with the citations that its history has lost put back.
func (a *apiCalls) withCitations(e *exchange) ([]importer.Event, error) {
	events, err := a.eventsOf(e)
	if err != nil || len(a.cited) == 0 || e.follows() {
		return events, err
	}
	sums, has := fingerprints(events), map[fingerprint]bool{}
	var whole []importer.Event
	for i, event := range events {
		has[sums[i]] = has[sums[i]] || event.Kind == importer.Citation
		lost, ok := a.cited[sums[i]]
		isAnswer := event.Kind == importer.Call || event.Kind == importer.Content && event.Origin == agent.AgentGenerated
		if ok && isAnswer && !has[sums[i]] {
			original, err := a.eventsOf(lost.from)
			if err != nil {
				return nil, err
			}
			for _, j := range lost.events {
				whole = append(whole, original[j])
			}
		}
		whole = append(whole, event)
	}
	return whole, nil
}

func (a *apiCalls) eventsOf(e *exchange) (events []importer.Event, err error) {
	data, err := a.spool.Get(e.events)
	if err != nil {
		return nil, err
	}
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&events)
	return events, err
}
