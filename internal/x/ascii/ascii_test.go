package ascii_test

import (
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

func TestEachClassHoldsExactlyItsBytes(t *testing.T) {
	const digits, upper, lower = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz"
	for _, tt := range []struct {
		name    string
		in      func(byte) bool
		members string
	}{
		{"digit", ascii.IsDigit, digits},
		{"upper", ascii.IsUpper, upper},
		{"lower", ascii.IsLower, lower},
		{"letter", ascii.IsLetter, upper + lower},
		{"alnum", ascii.IsAlnum, digits + upper + lower},
		{"hex", ascii.IsHex, digits + "ABCDEFabcdef"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			for c := range 256 {
				if want := strings.IndexByte(tt.members, byte(c)) >= 0; tt.in(byte(c)) != want {
					t.Errorf("byte %#x: want %t", c, want)
				}
			}
		})
	}
}
