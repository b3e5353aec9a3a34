package starter

import _ "embed" // for the example

// ExamplePolicy is a small commented policy for a first run.
//
//go:embed example/policy.yaml
var ExamplePolicy []byte

// ExampleCases all come out right under ExamplePolicy.
//
//go:embed example/cases.yaml
var ExampleCases []byte
