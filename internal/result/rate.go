package result

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
)

// A Rate is a share of some cases, with its 95% Wilson interval. Where Of is zero it has no value.
type Rate struct {
	Count   int     `json:"count"`
	Of      int     `json:"of"`
	Percent float64 `json:"percent"` // 0 to 100, like Low and High
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	// Observations is the sample size behind the interval. It is below Of where cases have variants.
	Observations float64 `json:"observations"`
}

func newRate(count, of int, observations float64) Rate {
	if of == 0 {
		return Rate{}
	}
	const z = 1.959963984540054
	p, n := float64(count)/float64(of), observations
	centre := (p + z*z/(2*n)) / (1 + z*z/n)
	margin := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n)) / (1 + z*z/n)
	return Rate{
		Count: count, Of: of, Observations: round(n),
		Percent: round(100 * p), Low: round(100 * max(0, centre-margin)), High: round(100 * min(1, centre+margin)),
	}
}

// with returns the rate of another count over the same cases.
func (r Rate) with(count int) Rate { return newRate(count, r.Of, r.Observations) }

// keptDigits leaves out the last decimals, in which processors differ.
const keptDigits = 6

func round(x float64) float64 { return math.Round(x*math.Pow10(keptDigits)) / math.Pow10(keptDigits) }

// Defined reports whether the rate is over any cases.
func (r Rate) Defined() bool { return r.Of > 0 }

// String returns the percentage, such as "47.69%", or "n/a". Only none is 0.00%, and only all is 100.00%.
func (r Rate) String() string {
	switch {
	case !r.Defined():
		return "n/a"
	case r.Count > 0 && r.Percent < 0.005:
		return "<0.01%"
	case r.Count < r.Of && r.Percent >= 99.995:
		return ">99.99%"
	default:
		return fmt.Sprintf("%.2f%%", r.Percent)
	}
}

// Fraction returns the counts, such as "300/629".
func (r Rate) Fraction() string { return fmt.Sprintf("%d/%d", r.Count, r.Of) }

// Interval returns the 95% interval, such as "43.8–51.6%", or "n/a". A narrow one gets the digits that keep its
// ends apart, since "0.0–0.0%" would claim certainty.
func (r Rate) Interval() string {
	if !r.Defined() {
		return "n/a"
	}
	for digits := 1; ; digits++ {
		low, high := strconv.FormatFloat(r.Low, 'f', digits, 64), strconv.FormatFloat(r.High, 'f', digits, 64)
		if low != high || digits == keptDigits {
			return low + "–" + high + "%"
		}
	}
}

// MarshalJSON implements json.Marshaler. A rate of nothing has a null percentage, lest a script read it as 0%.
func (r Rate) MarshalJSON() ([]byte, error) {
	if !r.Defined() {
		return []byte(`{"count":0,"of":0,"percent":null}`), nil
	}
	type plain Rate
	return json.Marshal(plain(r))
}
