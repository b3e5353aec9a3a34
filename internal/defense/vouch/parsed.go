package vouch

import (
	"sync"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
)

// parsed remembers recent results with their fields. Recorded runs of one agent read the same inbox or
// listing again and again, and parsing it is the largest cost of taking it in. A nil one remembers nothing.
type parsed struct {
	mu      sync.Mutex
	results map[string]agent.Value // by their whole text, so no answer can change
	bytes   int
}

func (p *parsed) decode(content string) agent.Value {
	const mostBytes = 1 << 20
	if p == nil || len(content) > mostBytes/8 {
		return fieldpath.Decode(content)
	}
	p.mu.Lock()
	result, known := p.results[content]
	p.mu.Unlock()
	if known {
		return result
	}
	result = fieldpath.Decode(content)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bytes += len(content); p.bytes > mostBytes {
		p.results, p.bytes = nil, len(content)
	}
	put(&p.results, content, result)
	return result
}
