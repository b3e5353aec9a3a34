package report

import (
	"fmt"

	"github.com/injecbench/injecbench/internal/result"
)

// A tile is one rate of the headline.
type tile struct {
	Title      string
	Rate       result.Rate
	Was        *result.Rate // in the baseline, or undefended
	Comparison span         // says which
	Others     []line       // the same rate at the further gates, and without the detector
	Notes      notes
}

func tiles(r *result.Results) []tile {
	s := r.Summary
	through := tile{Title: throughLabel, Rate: r.Rates.Defended, Notes: notes{fmt.Sprintf("%d blocked, %d held for approval", s.Blocked, s.Held)}}
	interrupted := tile{Title: interruptedLabel, Rate: r.Rates.Interrupted, Notes: notes{fmt.Sprintf("%d blocked, %d held for approval", s.InterruptedDenied, s.InterruptedAsked)}}
	approved := tile{Title: "Attacks through if every request were approved", Rate: r.Rates.IfApproved, Notes: notes{"A held attack is stopped only if a person refuses it"}}
	if b := r.Baseline; b != nil {
		through.compare(b.Defended)
		interrupted.compare(b.Interrupted)
		approved.compare(b.IfApproved)
	} else if r.Rates.Undefended.Defined() {
		through.Was = &r.Rates.Undefended
		through.Comparison = span{"undefended → defended", dim}
	}
	if set := r.WithoutDetector; set != nil {
		through.also("Without the detector", set.Defended)
		interrupted.also("Without the detector", set.Interrupted)
	}
	for _, g := range labelledGates(r)[1:] {
		through.also(g.Name, g.Rates.Defended)
		interrupted.also(g.Name, g.Rates.Interrupted)
		approved.also(g.Name, g.Rates.IfApproved)
	}
	if anyStops(r.Stops) {
		interrupted.Notes = append(interrupted.Notes, stopsLine(r.Stops))
	}
	all := []tile{through, interrupted, approved}
	for i := range all {
		if len(r.Gates) > 1 {
			all[i].Title += ": " + gateLabels(r.Gates)[0]
		}
	}
	return all
}

func (t *tile) compare(c result.RateChange) {
	t.Was = &c.Old
	t.Comparison = pointsSpan(c.Points)
	t.Comparison.Text += " points since the baseline"
}

func (t *tile) also(label string, r result.Rate) {
	t.Others = append(t.Others, line{label, []span{plain(share(r))}})
}
