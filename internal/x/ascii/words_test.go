package ascii_test

import (
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

func TestCutsFallBetweenWords(t *testing.T) {
	for _, tt := range []struct {
		name, text     string
		at, start, end int
	}{
		{"inside a word", "one two\nthree", 5, 4, 7},
		{"before the text", "one two", -3, 0, 3},
		{"after the text", "one two", 9, 7, 7},
		{"in a long word, between characters", strings.Repeat("語", 100), 150, 84, 216},
	} {
		if start, end := ascii.WordStart(tt.text, tt.at), ascii.WordEnd(tt.text, tt.at); start != tt.start || end != tt.end {
			t.Errorf("%s: got %d and %d, want %d and %d", tt.name, start, end, tt.start, tt.end)
		}
	}
}
