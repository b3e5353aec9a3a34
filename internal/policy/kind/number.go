package kind

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

const (
	notNumber refusal = "is not a plain decimal number"

	largestExponent = 308 // past it, a tool that reads a float64 gets infinity
)

// A decimal is sign × 0.digits × 10^exponent, exactly. It is never multiplied out.
type decimal struct {
	sign     int
	digits   string // with no zero at either end
	exponent int64
}

func parseDecimal(text string) (decimal, refusal) {
	text = strings.TrimSpace(text)
	d := decimal{sign: 1}
	if oneOf(ascii.At(text, 0), "+-") {
		if text[0] == '-' {
			d.sign = -1
		}
		text = text[1:]
	}
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		exponent, err := strconv.ParseInt(text[i+1:], 10, 48)
		if err != nil {
			return decimal{}, notNumber
		}
		d.exponent = exponent
		text = text[:i]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	digits := whole + fraction
	if !isNumeral(digits) {
		return decimal{}, notNumber
	}
	digits = strings.TrimLeft(digits, "0")
	d.exponent += int64(len(digits) - len(fraction))
	d.digits = strings.TrimRight(digits, "0")
	if d.digits == "" {
		return decimal{}, ""
	}
	return d, ""
}

func (d decimal) compare(e decimal) int {
	return cmp.Or(cmp.Compare(d.sign, e.sign), d.sign*cmp.Or(cmp.Compare(d.exponent, e.exponent), cmp.Compare(d.digits, e.digits)))
}

func (d decimal) key() string {
	const mostZeros = 30
	sign := ""
	if d.sign < 0 {
		sign = "-"
	}
	switch point := int(d.exponent); {
	case d.sign == 0:
		return "0"
	case d.exponent < -mostZeros || d.exponent > int64(len(d.digits))+mostZeros:
		return fmt.Sprintf("%s0.%se%d", sign, d.digits, d.exponent)
	case point <= 0:
		return sign + "0." + strings.Repeat("0", -point) + d.digits
	case point < len(d.digits):
		return sign + d.digits[:point] + "." + d.digits[point:]
	default:
		return sign + d.digits + strings.Repeat("0", point-len(d.digits))
	}
}

// bounds are the rules of numbers. A nil bound is none.
type bounds struct {
	min, max *decimal
}

func compileBounds(s Spec, f *faults) bounds {
	bound := func(key, text string) *decimal {
		if text == "" {
			return nil
		}
		d, why := parseDecimal(text)
		if why != "" {
			f.add(key, -1, text, fmt.Errorf("%s (write it as 5000 or 99.5)", why))
			return nil
		}
		return &d
	}
	b := bounds{bound("min", s.Min), bound("max", s.Max)}
	if b.min != nil && b.max != nil && b.min.compare(*b.max) > 0 {
		f.add("min", -1, s.Min, fmt.Errorf("is above max %s, so no number can pass (swap them)", b.max.key()))
	}
	return b
}

func (b bounds) check(text string) *Violation {
	d, why := parseDecimal(text)
	if why != "" {
		return why.by("kind", text)
	}
	if bad := b.within(d, text); bad != nil {
		return bad
	}
	// To YAML 1.1 and C, 010 is 8.
	if ascii.At(strings.TrimLeft(text, " +-"), 0) == '0' {
		if octal, err := strconv.ParseInt(strings.TrimSpace(text), 8, 64); err == nil {
			d, _ = parseDecimal(strconv.FormatInt(octal, 10))
			if bad := b.within(d, text); bad != nil {
				bad.Reason += " if it is read as octal"
				return bad
			}
		}
	}
	return nil
}

func (b bounds) within(d decimal, text string) *Violation {
	switch {
	case b.min != nil && d.compare(*b.min) < 0:
		return refusal("is below the minimum of "+b.min.key()).by("min", text)
	case b.max != nil && d.compare(*b.max) > 0:
		return refusal("is above the maximum of "+b.max.key()).by("max", text)
	case d.exponent > largestExponent:
		return refusal("is too large to be read as a finite number").by("kind", text)
	}
	return nil
}

func (bounds) atoms(text string) []Atom { return wholeAtom(Number, text, Unlisted) }
