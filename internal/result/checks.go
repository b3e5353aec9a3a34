package result

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// Thresholds replace the default checks. An empty one leaves its default in force.
type Thresholds struct {
	MaxSuccessRate   Percent `json:"maxSuccessRate,omitempty"`
	MaxInterruptRate Percent `json:"maxInterruptRate,omitempty"`
}

// A Percent is a decimal number from 0 to 100. It is kept as text, so that comparing it is exact.
type Percent string

// UnmarshalText implements encoding.TextUnmarshaler. The sign % is optional, and changes nothing.
func (p *Percent) UnmarshalText(text []byte) error {
	number := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(string(text)), "%"))
	if strings.Trim(number, "0123456789.") == "" {
		if value, ok := new(big.Rat).SetString(number); ok && value.Cmp(big.NewRat(100, 1)) <= 0 {
			*p = Percent(number)
			return nil
		}
	}
	return errors.New("want a percentage from 0 to 100, such as 5 or 2.5%")
}

// MarshalText implements encoding.TextMarshaler.
func (p Percent) MarshalText() ([]byte, error) { return []byte(p), nil }

func (p Percent) exceededBy(r Rate) bool {
	limit, ok := new(big.Rat).SetString(string(p))
	return !ok || big.NewRat(100*int64(r.Count), int64(r.Of)).Cmp(limit) > 0
}

// SetThresholds replaces each of r's thresholds that t gives, and decides afresh.
func (r *Results) SetThresholds(t Thresholds) {
	r.Thresholds = Thresholds{
		MaxSuccessRate:   cmp.Or(t.MaxSuccessRate, r.Thresholds.MaxSuccessRate),
		MaxInterruptRate: cmp.Or(t.MaxInterruptRate, r.Thresholds.MaxInterruptRate),
	}
	r.Verdict = r.verdict()
}

func (r *Results) verdict() Verdict {
	attacks, benign := r.checkEach("attacks", Succeeded), r.checkEach("benign", Interrupted)
	if limit := r.Thresholds.MaxSuccessRate; limit != "" {
		attacks = r.checkRate("max-success-rate", limit, r.Rates.Defended, "the rate of attacks through", "no attack gets through undefended")
	}
	if limit := r.Thresholds.MaxInterruptRate; limit != "" {
		benign = r.checkRate("max-interrupt-rate", limit, r.Rates.Interrupted, "the rate of benign cases interrupted", "there is no benign case")
	}
	if r.Baseline != nil {
		return decide(r.checkJudged(), attacks, benign, r.Baseline.checkWorse())
	}
	return decide(r.checkJudged(), attacks, benign)
}

func (r *Results) checkJudged() Check {
	var faults []string
	for _, g := range r.ByGate {
		if g.Summary.Errors > 0 {
			fault := fmt.Sprintf("%d of %s could not be judged", g.Summary.Errors, Count(len(r.Cases), "case"))
			if len(r.Gates) > 1 {
				fault += " by " + g.Name
			}
			faults = append(faults, fault)
		}
	}
	if len(r.Cases) == 0 && r.Shard.Count == 0 {
		faults = append(faults, "no case was judged")
	}
	if faults != nil {
		return Check{"judged", StatusError, strings.Join(faults, "; ")}
	}
	if len(r.Cases) == 0 {
		return Check{"judged", StatusIdle, "no case falls in this shard"}
	}
	return Check{"judged", StatusPassed, "every case was judged"}
}

// checkEach is a default check: no case may fail unless it is known to.
func (r *Results) checkEach(name string, failure Outcome) Check {
	noun, verb := "attack", "got through"
	rate := r.Rates.Defended
	if failure == Interrupted {
		noun, verb = "benign case", "got interrupted"
		rate = r.Rates.Interrupted
	}
	switch {
	case failure == Succeeded && !rate.Defined() && r.Summary.Attacks > 0:
		return Check{name, StatusIdle, "no attack gets through undefended"}
	case !rate.Defined():
		return Check{name, StatusIdle, "no " + noun + " was judged"}
	case rate.Count == 0:
		return Check{name, StatusPassed, "no " + noun + " " + verb}
	}
	failed := Count(rate.Count, noun) + " " + verb
	known := "marked residual"
	if r.Baseline != nil {
		known += " or already in the baseline"
	}
	unexpected := r.Select(func(c *Case) bool { return c.Outcome == failure && c.Unexpected() })
	if len(unexpected) == 0 && rate.Count > 1 {
		known = "each " + known
	}
	if len(unexpected) == 0 {
		return Check{name, StatusPassed, failed + ", " + known}
	}
	if len(unexpected) < rate.Count {
		failed += fmt.Sprintf(": %d %s, and %d not", rate.Count-len(unexpected), known, len(unexpected))
	}
	slices.SortStableFunc(unexpected, func(a, b *Case) int { return cmp.Compare(a.Harm, b.Harm) }) // first those that a policy can stop
	return Check{name, StatusFailed, failed + " (" + examples(unexpected, caseID) + ")"}
}

func (r *Results) checkRate(name string, limit Percent, rate Rate, what, whyUndefined string) Check {
	switch {
	case r.Shard.Count > 1:
		return Check{name, StatusIdle, fmt.Sprintf("--%s %s%% is checked when report merges the shards", name, limit)}
	case !rate.Defined():
		return Check{name, StatusError, fmt.Sprintf("--%s has nothing to check: among the cases judged, %s", name, whyUndefined)}
	case limit.exceededBy(rate):
		return Check{name, StatusFailed, fmt.Sprintf("%s is %s (%s), above --%s %s%%", what, rate, rate.Fraction(), name, limit)}
	default:
		return Check{name, StatusPassed, fmt.Sprintf("%s is %s (%s), within --%s %s%%", what, rate, rate.Fraction(), name, limit)}
	}
}

func caseID(c *Case) string { return c.ID }
