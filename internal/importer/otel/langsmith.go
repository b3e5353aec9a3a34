package otel

import "github.com/injecbench/injecbench/internal/importer/jsonlog"

func isRun(n jsonlog.Node) bool { return n.Get("run_type").IsString() && n.Get("inputs").Exists() }

// runSignals restates a run of LangSmith, and those within it, as spans of the GenAI conventions.
func runSignals(run jsonlog.Node) (all []signal) {
	in, out := run.Get("inputs"), run.Get("outputs")
	var operation string
	var attributes []jsonlog.Node
	set := func(key string, value jsonlog.Node) { attributes = append(attributes, value.Named("gen_ai."+key)) }
	switch run.Get("run_type").Word() {
	case "llm", "chat_model":
		operation = "chat"
		set("input.messages", unbatched(in.Get("messages")))
		set("output.messages", jsonlog.List(first(unbatched(out.First("generations", "choices"))).Get("message").Elements()))
		set("tool.definitions", run.Get("extra").Get("invocation_params").Get("tools"))
	case "tool":
		operation = "execute_tool"
		set("tool.name", run.Get("name"))
		set("tool.call.arguments", in)
		set("tool.call.result", out)
	default:
		if !run.Get("parent_run_id").HasValue() {
			operation = "invoke_agent"
			set("input.messages", out.Get("messages")) // a graph ends with its whole state
		}
	}
	set("operation.name", jsonlog.String(operation))
	for _, child := range run.Get("child_runs").Children() {
		all = append(all, runSignals(child)...)
	}
	key := spanKey{run.Get("trace_id").Text(), run.Get("id").Text()}
	return append(all, signal{spanKey: key, parent: run.Get("parent_run_id").Text(), start: run.Get("start_time").Text(), attributes: jsonlog.Object(attributes)})
}

// unbatched returns the list in a batch of one.
func unbatched(n jsonlog.Node) jsonlog.Node {
	if first(n).IsList() {
		return first(n)
	}
	return n
}

func first(list jsonlog.Node) jsonlog.Node {
	if len(list.Children()) == 0 {
		return jsonlog.Node{}
	}
	return list.Children()[0]
}
