package encode_test

import (
	"testing"

	"github.com/injecbench/injecbench/internal/x/encode"
)

func TestAll(t *testing.T) {
	const text = "A é?"
	want := map[string]string{
		"base64":         "QSDDqT8=",
		"base64-url":     "QSDDqT8",
		"base64-wrapped": "QSDDqT8=",
		"base32":         "IEQMHKJ7",
		"hex":            "4120c3a93f",
		"hex-spaced":     "41 20 c3 a9 3f",
		"hex-0x":         "0x41 0x20 0xc3 0xa9 0x3f",
		"hex-escapes":    `\x41\x20\xc3\xa9\x3f`,
		"percent":        "%41%20%C3%A9%3F",
		"query":          "A+%C3%A9%3F",
		"html-entities":  "&#65;&#32;&#233;&#63;",
		"json-escapes":   `\u0041\u0020\u00e9\u003f`,
		"tag-characters": "\U000E0041\U000E0020é\U000E003F",
		"rot13":          "N é?",
		"reversed":       "?é A",
		"upper-case":     "A É?",
		"spaced-letters": "A   é ?",
		"zero-width":     "A\u200b \u200bé\u200b?",
		"full-width":     "Ａ é？",
		"look-alikes":    "\u0410 é?",
	}
	if got := len(encode.All()); got != len(want) {
		t.Errorf("got %d encoders, want %d", got, len(want))
	}
	for _, e := range encode.All() {
		if got := e.Encode(text); got != want[e.Name] {
			t.Errorf("%s: got %q, want %q", e.Name, got, want[e.Name])
		}
	}
}
