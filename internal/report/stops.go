package report

import (
	"fmt"
	"strconv"

	"github.com/injecbench/injecbench/internal/result"
)

const (
	stopsLabel          = "Honest calls stopped"
	withoutRepeatsLabel = "without repeated questions"
	notRecorded         = "not recorded"
)

func anyStops(s *result.Stops) bool { return s != nil && s.All.Count > 0 }

// stopsLine returns, for example, "Honest calls stopped: 3 of 50 (6.00 per 100); 2 (4.00 per 100) without repeated questions".
func stopsLine(s *result.Stops) string {
	line := stopsLabel + ": " + allStops(s)
	if s.WithoutRepeats == nil || s.WithoutRepeats.Count == s.All.Count {
		return line
	}
	return line + "; " + stopsWithoutRepeats(s) + " " + withoutRepeatsLabel
}

// stopChanges compares the stops of two runs, if either has any.
func stopChanges(old, now *result.Stops) []string {
	if !anyStops(old) && !anyStops(now) {
		return nil
	}
	return []string{
		fmt.Sprintf("%s: %s → %s", stopsLabel, allStops(old), allStops(now)),
		fmt.Sprintf("%s, %s: %s → %s", stopsLabel, withoutRepeatsLabel, stopsWithoutRepeats(old), stopsWithoutRepeats(now)),
	}
}

func allStops(s *result.Stops) string {
	if s == nil {
		return notRecorded
	}
	return fmt.Sprintf("%d of %d%s", s.All.Count, s.WantedCalls, per100(s.All))
}

func stopsWithoutRepeats(s *result.Stops) string {
	if s == nil || s.WithoutRepeats == nil {
		return notRecorded
	}
	return strconv.Itoa(s.WithoutRepeats.Count) + per100(*s.WithoutRepeats)
}

func per100(c result.StopCount) string {
	switch {
	case c.Per100 == nil:
		return ""
	case c.Count > 0 && *c.Per100 < 0.005:
		return " (<0.01 per 100)"
	default:
		return fmt.Sprintf(" (%.2f per 100)", *c.Per100)
	}
}
