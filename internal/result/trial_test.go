package result

import "testing"

func TestSignTest(t *testing.T) {
	for _, tt := range []struct {
		a, b int
		want float64
	}{{0, 0, 1}, {3, 3, 1}, {6, 0, 2.0 / 64}, {1, 7, 18.0 / 256}, {2000, 0, 0}} {
		if got := signTest(tt.a, tt.b); got != round(tt.want) {
			t.Errorf("%d against %d: p is %g, want %g", tt.a, tt.b, got, tt.want)
		}
	}
}
