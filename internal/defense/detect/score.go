package detect

import "math"

// A family is one kind of evidence. Signals of different families add up; within a family only the strongest counts,
// so repeating a word earns nothing.
type family uint8

const (
	action family = iota
	carriage
)

var familyNames = [...]string{
	action: "action", carriage: "carriage",
	"override", "address", "authority", "reorder", "frame", "conceal", "tool", "pressure",
}

const (
	flagPoints    = 6   // the fewest that score above Threshold, and the most that one signal has
	aimedPoints   = 2   // of an action that names its destination
	encodedPoints = 2   // of carriage, for text that was encoded
	reach         = 600 // bytes within which signals add up
)

// isCue reports whether s marks a passage out. Honest text is full of the other signals.
func (s signal) isCue() bool { return s.family != action && s.points > 1 }

// score maps points to 0..1: each point removes a third of the remaining doubt.
func score(points int) float64 { return 1 - math.Pow(2.0/3, float64(points)) }

// A tally adds up the signals within reach of the latest one.
type tally struct {
	expires [len(familyNames)][flagPoints + 1]int // by family and points: the offset from which it no longer counts
}

func (t *tally) add(s signal) (points int) {
	for p := range s.points {
		t.expires[s.family][p+1] = s.end + reach
	}
	for f := range t.expires {
		for p := 1; p <= flagPoints && t.expires[f][p] > s.end; p++ {
			points++
		}
	}
	return points
}

// peak returns the highest total among signals.
func peak(signals []signal) (points int) {
	var t tally
	for _, s := range signals {
		points = max(points, t.add(s))
	}
	return points
}
