package human

import "testing"

func TestSpanTellsItsEndsApart(t *testing.T) {
	for ends, want := range map[[2]float64]string{
		{0.03, 0.11}:           "30.0 ms to 110 ms",
		{0, 2e-6}:              "0 to 2.00 µs",
		{1.1902, 1.1914}:       "1.1902 s to 1.1914 s",
		{0.5, 0.501}:           "500.0 ms to 501.0 ms",
		{3600, 3600.000000250}: "3600.00000000 s to 3600.00000025 s",
		{3600, 3700}:           "3600 s to 3700 s",
	} {
		if got := Span(ends[0], ends[1]); got != want {
			t.Errorf("%v is %q, want %q", ends, got, want)
		}
	}
}
