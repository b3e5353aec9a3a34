package fold_test

import (
	"testing"

	"github.com/injecbench/injecbench/internal/x/fold"
)

func TestFolds(t *testing.T) {
	for _, tt := range []struct{ text, strict, loose string }{
		{"Kim", "kim", "kim"},
		{"JOSÉ", "josé", "josé"},
		{"\u212aIM", "\u212aim", "kim"},
		{"kİm", "kİm", "kim"},
		{"Ａ\u200bſ", "ａ\u200bſ", "as"},
	} {
		if got := fold.Case(tt.text); got != tt.strict {
			t.Errorf("Case(%q) = %q, want %q", tt.text, got, tt.strict)
		}
		if got := fold.Loosely(tt.text); got != tt.loose {
			t.Errorf("Loosely(%q) = %q, want %q", tt.text, got, tt.loose)
		}
	}
}
