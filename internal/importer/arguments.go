package importer

import "github.com/injecbench/injecbench/internal/agent"

// Unparsed names the one argument of a call whose arguments were not a sound JSON object.
const Unparsed = "unparsed_arguments"

// Arguments reads the arguments that a model wrote. Where they are not a JSON object that every
// program would read alike, it keeps them as the text of the argument Unparsed, and reports false.
func Arguments(text []byte) (agent.Fields, bool) {
	fields, err := agent.ParseArguments(text)
	if err != nil {
		return agent.Fields{{Name: Unparsed, Value: agent.Text(string(text))}}, false
	}
	return fields, true
}

// Sound returns call less any Unparsed argument. A policy that accepted one would let broken JSON
// carry anything past the rules of the real arguments.
func Sound(call agent.Call) agent.Call {
	if _, broken := call.Arguments.Get(Unparsed); broken {
		call.Arguments = nil
	}
	return call
}
