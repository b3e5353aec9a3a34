package trial

import (
	"context"
	"errors"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/singleflight"

	"github.com/injecbench/injecbench/internal/model"
	"github.com/injecbench/injecbench/internal/result"
)

// An asker puts requests to models, unless the cache has the answer, and keeps within the caps.
type asker struct {
	*Options
	flights singleflight.Group

	mu     sync.Mutex
	spent  result.Spent
	spoilt map[model.Digest]error // answers that were paid for and are of no use
}

// A question is a request with what names it in the cache.
type question struct {
	model.Request
	key    model.Digest
	tokens int // an estimate
}

func (a *asker) question(m Model, r model.Request, repeat int) question {
	const bytesPerToken = 4
	r.Temperature = a.Temperature
	text, _ := json.Marshal(r, jsontext.AllowInvalidUTF8(true)) // its schemas were read or written as JSON
	return question{r, m.Digest(string(text), strconv.Itoa(repeat)), len(text) / bytesPerToken}
}

// ask keeps only whole answers, so that a second run asks again for those that failed.
func (a *asker) ask(ctx context.Context, m Model, q question) (model.Message, error) {
	text, err, _ := a.flights.Do(string(q.key), func() (any, error) {
		if known, ok := a.Cache.Get(q.key); ok {
			return known, nil
		}
		if err := a.reserve(q); err != nil {
			return "", err
		}
		reply, err := m.Chat(ctx, q.Request)
		a.settle(q, reply.Usage, err)
		if err != nil {
			return "", err
		}
		text, _ := json.Marshal(reply.Message, jsontext.AllowInvalidUTF8(true)) // it was just read from JSON
		return string(text), a.Cache.Put(q.key, string(text))
	})
	var answer model.Message
	if err == nil {
		err = json.Unmarshal([]byte(text.(string)), &answer)
	}
	return answer, err
}

func (a *asker) reserve(q question) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.spoilt[q.key] != nil:
		return a.spoilt[q.key]
	case a.spent.Requests >= a.MaxRequests:
		return errors.New("--max-requests was reached; repeat the command to go on from the cache")
	case a.spent.Tokens+q.tokens > a.MaxTokens:
		return errors.New("--max-tokens was reached; repeat the command to go on from the cache")
	}
	a.spent.Requests++
	a.spent.Tokens += q.tokens
	return nil
}

// settle replaces an estimate by the server's own count, if it gives one.
func (a *asker) settle(q question, u model.Usage, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if u.Prompt > 0 {
		a.spent.Tokens += u.Prompt + u.Completion - q.tokens
	}
	if errors.Is(err, model.ErrCutOff) || errors.Is(err, model.ErrFiltered) {
		a.spoilt[q.key] = err
	}
}

func (a *asker) total() result.Spent {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.spent
}
