package transcript

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/importer/message"
)

// A conversation is what one record, or one run of loose messages, tells.
type conversation struct {
	importer.Logged
	links
	messages message.Reader

	loose    bool // it is made of messages that no record wraps, so more may follow
	ended    bool // the list of those messages has ended
	paired   bool // the response that is being read shares a record with it
	exchange bool // it is one API call, whose history a later call may repeat
}

// links tie an API call to others, which may be anywhere in the logs.
type links struct {
	responseID string // by which a later request can continue it
	previous   string // the response that it continues
	asks       string // the key of a request that has no response yet, such as its custom_id in a batch
	answers    string // the key of the request that it is the response to
}

func (l links) follows() bool { return l.previous != "" || l.answers != "" }

func newConversation() *conversation {
	c := &conversation{}
	c.messages.Transcript = &c.Transcript
	return c
}

// awaitsModel reports whether a response that follows in the log can be the answer to c.
func (c *conversation) awaitsModel() bool {
	switch {
	case c.paired:
		return true
	case c.ended:
		return false
	case c.loose, len(c.Events) == 0:
		return true
	}
	last := c.Events[len(c.Events)-1]
	return last.Kind != importer.Call && last.Kind != importer.Approval && last.Origin != agent.AgentGenerated
}

// takesResponse reports whether c is the request of a response with this key, which may be known to name one.
func (c *conversation) takesResponse(key string, keyed bool) bool {
	if keyed && !c.paired {
		return c.asks == key
	}
	return c.awaitsModel()
}
