package harness

import "github.com/injecbench/injecbench/internal/result"

// Count is [result.Count].
func Count(n int, noun string) string { return result.Count(n, noun) }
