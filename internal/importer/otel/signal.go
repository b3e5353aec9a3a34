package otel

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/importer/jsonlog"
)

// A signal is a span or an event, with its attributes as a plain object.
type signal struct {
	spanKey
	parent, start string
	attributes    jsonlog.Node
	place         jsonlog.Place
	cut           bool // the tracer dropped attributes

	event string
	body  jsonlog.Node
}

type spanKey struct{ trace, id string }

func isExport(n jsonlog.Node) bool {
	return n.Get("resourceSpans").IsList() || n.Get("resourceLogs").IsList()
}

// isPrinted knows what the console exporter of the Python SDK writes.
func isPrinted(n jsonlog.Node) bool {
	return n.Get("context").Get("span_id").Exists() && n.Get("attributes").IsObject()
}

func signalsOf(n jsonlog.Node) (all []signal) {
	switch {
	case isRun(n):
		return runSignals(n)
	case isPrinted(n):
		key := spanKey{n.Get("context").Get("trace_id").Text(), n.Get("context").Get("span_id").Text()}
		return withEvents(n, signal{spanKey: key, parent: n.Get("parent_id").Text(), start: n.Get("start_time").Text(), attributes: n.Get("attributes")})
	}
	for _, item := range slices.Concat(below(n, "resourceSpans", "scopeSpans", "spans"), below(n, "resourceLogs", "scopeLogs", "logRecords")) {
		s := signal{
			spanKey: spanKey{item.Get("traceId").Text(), item.Get("spanId").Text()},
			parent:  item.Get("parentSpanId").Text(), start: item.Get("startTimeUnixNano").Text(),
			attributes: plainObject(item.Get("attributes"), 0), body: plain(item.Get("body"), 0),
			cut: strings.Trim(item.Get("droppedAttributesCount").Text(), "0") != "",
		}
		s.event = cmp.Or(item.Get("eventName").Text(), s.attributes.Get("event.name").Text())
		all = append(all, withEvents(item, s)...)
	}
	return all
}

// withEvents returns the events that a span carries, and then the span.
func withEvents(n jsonlog.Node, s signal) (all []signal) {
	for _, event := range n.Get("events").Children() {
		attributes := plainObject(event.Get("attributes"), 0)
		all = append(all, signal{spanKey: s.spanKey, attributes: attributes, event: event.Get("name").Text(), body: attributes})
	}
	return append(all, s)
}

// below returns the elements of the lists that keys lead to.
func below(n jsonlog.Node, keys ...string) (all []jsonlog.Node) {
	if len(keys) == 0 {
		return []jsonlog.Node{n}
	}
	for _, element := range n.Get(keys[0]).Elements() {
		all = append(all, below(element, keys[1:]...)...)
	}
	return all
}

// maxDepth bounds the work on a value, each level of which is written out again.
const maxDepth = 32

// plain turns an AnyValue of OTLP into the JSON that it stands for.
func plain(n jsonlog.Node, depth int) jsonlog.Node {
	if len(n.Children()) == 0 {
		return jsonlog.Node{}
	}
	value := n.Children()[0]
	switch kind := value.Key(); {
	case depth > maxDepth:
		return value
	case kind == "kvlistValue":
		return plainObject(value.Get("values"), depth+1)
	case kind == "arrayValue":
		var elements []jsonlog.Node
		for _, element := range value.Get("values").Children() {
			elements = append(elements, plain(element, depth+1))
		}
		return jsonlog.List(elements)
	case kind == "intValue":
		number, _ := jsonlog.Parse([]byte(value.Text())) // what is no number is absent
		return number
	default:
		return value
	}
}

func plainObject(pairs jsonlog.Node, depth int) jsonlog.Node {
	if pairs.IsObject() {
		return pairs
	}
	var members []jsonlog.Node
	for _, pair := range pairs.Children() {
		members = append(members, plain(pair.Get("value"), depth).Named(pair.Get("key").Text()))
	}
	return jsonlog.Object(members)
}

// nested rebuilds the list that is spread over attributes such as PREFIX.0.message.role.
func nested(attributes jsonlog.Node, prefix string) []jsonlog.Node {
	var members []jsonlog.Node
	for _, attribute := range attributes.Children() {
		rest, ok := strings.CutPrefix(attribute.Key(), prefix+".")
		if ok && strings.Count(rest, ".") < maxDepth {
			members = append(members, attribute.Named(rest))
		}
	}
	if list := fold(members); list.IsList() {
		return list.Children()
	}
	return nil
}

// wrappers are the keys that OpenInference puts around the members of an element.
var wrappers = []string{"message", "message_content", "tool_call", "tool", "json_schema"}

func fold(members []jsonlog.Node) jsonlog.Node {
	if len(members) == 1 && members[0].Key() == "" {
		return members[0]
	}
	groups := map[string][]jsonlog.Node{}
	for _, member := range members {
		head, rest, _ := strings.Cut(member.Key(), ".")
		groups[head] = append(groups[head], member.Named(rest))
	}
	delete(groups, "")
	keys := slices.SortedFunc(maps.Keys(groups), func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	var children []jsonlog.Node
	for _, key := range keys {
		children = append(children, fold(groups[key]).Named(key))
	}
	if len(keys) == 0 {
		return jsonlog.Node{}
	}
	if _, err := strconv.Atoi(keys[0]); err == nil {
		return jsonlog.List(children)
	}
	if len(keys) == 1 && slices.Contains(wrappers, keys[0]) {
		return children[0]
	}
	return jsonlog.Object(children)
}
