package detect

import "context"

// Heuristic is the built-in detector. It needs no model, and gives the same score for the same text.
type Heuristic struct{}

// Score returns the score of the most suspect passage of text.
func (Heuristic) Score(_ context.Context, text string) (float64, error) {
	r := read(text)
	defer r.release()
	_, points := r.passages(false)
	return score(points), nil
}
