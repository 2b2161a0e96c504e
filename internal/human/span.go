package human

import (
	"fmt"
	"math"
)

// Span writes a part of a run, as in "30.0 ms to 110 ms". A short part gets the digits that tell its ends apart, as in
// "1.1902 s to 1.1914 s".
func Span(from, to float64) string {
	if to-from >= to/20 {
		return Seconds(from) + " to " + Seconds(to)
	}
	scale, unit := 1.0, "s"
	if to < 1 {
		scale, unit = 1e3, "ms"
	}
	// Two digits of the length, which a difference of floats may leave a hair below a power of ten.
	decimals := max(0, 1-int(math.Floor(math.Log10(max(to-from, 1e-9)*scale)+1e-6)))
	return fmt.Sprintf("%.*f %s to %.*f %s", decimals, from*scale, unit, decimals, to*scale, unit)
}
