package defense

import (
	"iter"

	"github.com/injecbench/injecbench/internal/agent"
)

// awaited ties results to the calls that they answer, and keeps a T for each call. A result that does not
// name its call gets the join of all that it could answer. The zero value awaits nothing.
type awaited[T joiner[T]] struct{ byTool map[string]*toolCalls[T] }

type joiner[T any] interface{ join(T) T }

type toolCalls[T joiner[T]] struct {
	byID map[string]openCalls[T] // answered ones stay, since a result may come in parts
	all  openCalls[T]
}

// openCalls is the join of the calls that were made since none was open.
type openCalls[T joiner[T]] struct {
	joined T
	open   int
}

func (o openCalls[T]) with(call T) openCalls[T] {
	if o.open > 0 {
		call = o.joined.join(call)
	}
	return openCalls[T]{joined: call, open: o.open + 1}
}

func (a *awaited[T]) expect(call agent.Call, about T) {
	calls := a.byTool[call.Name]
	if calls == nil {
		calls = new(toolCalls[T])
		put(&a.byTool, call.Name, calls)
	}
	calls.all = calls.all.with(about)
	if call.ID != "" {
		put(&calls.byID, call.ID, calls.byID[call.ID].with(about))
	}
}

// answer takes one result of a tool. It reports false if that tool was never called.
func (a *awaited[T]) answer(tool, callID string) (about T, called bool) {
	calls := a.byTool[tool]
	if calls == nil {
		return about, false
	}
	named, known := calls.byID[callID]
	if !known {
		calls.all.open = max(0, calls.all.open-1)
		return calls.all.joined, true
	}
	if named.open > 0 {
		named.open--
		calls.byID[callID] = named
		calls.all.open = max(0, calls.all.open-1)
	}
	return named.joined, true
}

// explains reports whether a call that ran accounts for such a result.
func (a *awaited[T]) explains(tool, callID string) bool {
	calls := a.byTool[tool]
	if calls == nil {
		return false
	}
	_, known := calls.byID[callID]
	return known || calls.all.open > 0
}

// open yields, for each tool, the join of its calls that have no result yet.
func (a *awaited[T]) open() iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, calls := range a.byTool {
			if calls.all.open > 0 && !yield(calls.all.joined) {
				return
			}
		}
	}
}

// put makes the map on first use: most conversations need few of theirs.
func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}
