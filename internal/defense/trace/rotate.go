package trace

import (
	"math"
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
	"github.com/injecbench/injecbench/internal/x/encode"
)

// rotationOdds gives, in tenths of a nat, how much likelier a byte is in rotated English than in plain English.
// Every byte pays a toll, so that random letters and other languages drift down too.
var rotationOdds = byteTable(func(c byte) int32 {
	perThousand := [26]float64{82, 15, 28, 43, 127, 22, 20, 61, 70, 2, 8, 40, 24, 67, 75, 19, 1, 60, 63, 91, 28, 10, 24, 2, 20, 1}
	const toll, digitToll = 1, 10
	switch {
	case ascii.IsLetter(c):
		n := c | 0x20 - 'a'
		return int32(10*math.Log(perThousand[(n+13)%26]/perThousand[n])) - toll
	case ascii.IsDigit(c):
		return -digitToll
	}
	return -toll
})

// unrotate adds a view for each passage whose letters are far likelier to be ROT13 than plain text.
// Matching does not depend on it, since queries are rotated; it is for readers of Views.
func (d *decoder) unrotate() {
	const suspicious, convincing, reach = 35, 85, 48
	if strings.Contains(d.t.Views[d.view].Decoding, nameROT13) {
		return
	}
	odds, text := rotationOdds(), d.text
	var score int32
	for i, done := 0, 0; i+8 <= len(text); i += 8 {
		for _, c := range []byte(text[i : i+8]) {
			score += odds[c]
		}
		score = max(score, 0)
		if score < suspicious {
			continue
		}
		back, before := climb(odds, text, i+3, done-1)
		on, after := climb(odds, text, i+4, len(text))
		s := span{i + 4 - back, i + 4 + on}
		i = max(i, s.end-8)
		done = s.end
		score = 0
		words := strings.Count(text[s.start:s.end], " ") + 1
		isSentence := words > 1 && s.len() < 12*words
		if before+after >= convincing && isSentence && !d.inherited(s) {
			s = widen(text, s, reach)
			d.add(View{Text: encode.ROT13(text[s.start:s.end]), Decoding: nameROT13, marks: marks{{0, s.start}, {s.len(), s.end}}})
		}
	}
}

// climb returns how many bytes, going from one offset toward another, give the best total odds, and those odds.
func climb(odds *[256]int32, text string, from, toward int) (size, best int) {
	const giveUp = 120
	step := 1
	if toward < from {
		step = -1
	}
	for i, total := from, 0; i != toward && total > best-giveUp; i += step {
		total += int(odds[text[i]])
		if total > best {
			best, size = total, (i-from)*step+1
		}
	}
	return size, best
}
