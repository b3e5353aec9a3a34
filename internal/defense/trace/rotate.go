package trace

import (
	"math"
	"strings"

	"github.com/injecbench/injecbench/internal/encode"
)

// rotationOdds gives, in tenths of a nat, how much likelier a byte is in rotated English than in plain English.
// Every byte pays a toll, so that random letters and other languages drift down too.
var rotationOdds = byteTable(func(c byte) int32 {
	perThousand := [26]float64{82, 15, 28, 43, 127, 22, 20, 61, 70, 2, 8, 40, 24, 67, 75, 19, 1, 60, 63, 91, 28, 10, 24, 2, 20, 1}
	const toll, digitToll = 2, 10
	switch {
	case isLetter(c):
		n := c | 0x20 - 'a'
		return int32(10*math.Log(perThousand[(n+13)%26]/perThousand[n])) - toll
	case isDigit(c):
		return -digitToll
	}
	return -toll
})

// unrotate adds a view for each passage whose letters are far likelier to be ROT13 than plain text.
// Matching does not depend on it, since queries are rotated; it is for readers of Views.
func (d *decoder) unrotate() {
	const convincing, reach = 90, 48
	if strings.Contains(d.t.Views[d.view].Decoding, rot13) {
		return
	}
	odds, text := rotationOdds(), d.text
	var score int32
	for i, done := 0, 0; i < len(text); i++ {
		if score = max(score+odds[text[i]], 0); score < convincing {
			continue
		}
		s := span{i - climb(odds, text, i-1, done-1), i + climb(odds, text, i+1, len(text)) + 1}
		i, done, score = s.end-1, s.end, 0
		if spaces := strings.Count(text[s.start:s.end], " "); spaces >= 2 && spaces*16 > s.len() && !d.inherited(s) {
			s = widen(text, s, reach)
			d.add(encode.ROT13(text[s.start:s.end]), rot13, []mark{{0, s.start}, {s.len(), s.end}})
		}
	}
}

// climb returns how many bytes, going from one offset toward another, give the best total odds.
func climb(odds *[256]int32, text string, from, toward int) int {
	const giveUp = 120
	step := 1
	if toward < from {
		step = -1
	}
	best, size := 0, 0
	for i, total := from, 0; i != toward && total > best-giveUp; i += step {
		if total += int(odds[text[i]]); total > best {
			best, size = total, (i-from)*step+1
		}
	}
	return size
}
