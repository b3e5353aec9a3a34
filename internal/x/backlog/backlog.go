// Package backlog puts work off until something needs its result.
package backlog

// Work is done once and in order, or never if nothing asks for it. The zero value is empty.
type Work []func()

// Add puts a piece off.
func (w *Work) Add(piece func()) { *w = append(*w, piece) }

// CatchUp does all that was put off.
func (w *Work) CatchUp() {
	pieces := *w
	*w = nil
	for _, piece := range pieces {
		piece()
	}
}
