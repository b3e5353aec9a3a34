package detect

import "context"

// Threshold is the score above which a passage is flagged.
const Threshold = 0.9

// A Detector scores text from 0 (harmless) to 1 (surely an injection). It is called from many goroutines.
// One that cannot tell returns an error, never a score.
type Detector interface {
	Score(ctx context.Context, text string) (float64, error)
}

// A Flag is a passage that scored above Threshold.
type Flag struct {
	Start, End int // in the text as written
	Score      float64
	Decoding   string // what had to be undone to read it, or ""
}
