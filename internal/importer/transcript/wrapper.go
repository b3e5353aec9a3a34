package transcript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/importer/jsonlog"
	"github.com/injecbench/injecbench/internal/importer/message"
)

const skippedOtherKey = "messages under another key than --messages-key"

// unwrap returns n with the member that holds its messages moved to a key that we read.
func (r *reader) unwrap(n jsonlog.Node) (jsonlog.Node, error) {
	amongMessages := r.open != nil && r.open.loose // it may be a tool's result, which cannot speak in another's name
	if amongMessages || r.messagesKey == "" && n.Get("messages").IsList() {
		return n, nil
	}
	holders := slices.DeleteFunc(n.Without(), func(member jsonlog.Node) bool { return !holdsMessages(member, "") })
	named := slices.IndexFunc(holders, func(member jsonlog.Node) bool { return holdsMessages(member, r.messagesKey) })
	if r.messagesKey != "" && named >= 0 {
		for range len(holders) - 1 {
			r.summary.Skipped.Add(skippedOtherKey, r.place.String())
		}
		return moved(jsonlog.Object(n.Without(keysOf(holders)...)), holders[named]), nil
	}
	holders = slices.DeleteFunc(holders, func(member jsonlog.Node) bool { return isAnswerKey(member.Key()) })
	switch {
	case len(holders) == 0, slices.ContainsFunc(holders, isRead):
		return n, nil
	case len(holders) > 1:
		return n, fmt.Errorf("the keys %.40q and %.40q both hold messages: name the agent's with --messages-key", holders[0].Key(), holders[1].Key())
	default:
		return moved(jsonlog.Object(n.Without(holders[0].Key())), holders[0]), nil
	}
}

func moved(rest, holder jsonlog.Node) jsonlog.Node {
	holder = holder.Decoded()
	if isMessageList(holder) {
		return rest.With("messages", holder)
	}
	return rest.With("conversations", holder)
}

// holdsMessages reports whether there is a list of messages in n: at any depth, and under key unless that is empty.
func holdsMessages(n jsonlog.Node, key string) bool {
	if n.Key() == key {
		key = ""
	}
	n = n.Decoded()
	if isMessageList(n) {
		return key == ""
	}
	return slices.ContainsFunc(n.Children(), func(child jsonlog.Node) bool { return holdsMessages(child, key) })
}

func isMessageList(n jsonlog.Node) bool {
	return n.IsList() && slices.ContainsFunc(n.Children(), message.IsSpoken)
}

// isRead reports whether a member of a record is read as messages or records, or only describes tools.
func isRead(member jsonlog.Node) bool {
	return isContainer(member) && slices.Contains(readKeys, strings.ToLower(member.Key()))
}

// isAnswerKey knows what an evaluation hoped for. Nobody made those calls.
func isAnswerKey(key string) bool {
	key = strings.ToLower(key)
	return strings.HasPrefix(key, "expected") || strings.HasPrefix(key, "ground_truth")
}

func keysOf(members []jsonlog.Node) (keys []string) {
	for _, member := range members {
		keys = append(keys, member.Key())
	}
	return keys
}
