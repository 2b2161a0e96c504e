package export_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"holdup/internal/export"
	"holdup/internal/model"
	"holdup/internal/testenv"
)

func init() { testenv.SeedProperties(100) }

func TestDecimalsAreExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		times := export.TimeFormatter{Decimals: rapid.SampledFrom([]int{0, 8, 9}).Draw(t, "decimals")}
		time, unit := rapid.Int64Range(0, 1<<62).Draw(t, "time"), int64(math.Pow10(times.Decimals))
		for _, step := range rapid.SliceOf(rapid.Int64Range(-200_000_000, 200_000_000)).Draw(t, "steps") {
			time = max(time+step, 0)
			want := fmt.Sprintf("at %d.%0*d", time/unit, times.Decimals, time%unit)
			if unit == 1 {
				want = strings.TrimSuffix(want, ".0")
			}
			if got := string(times.Append(append(make([]byte, 0, rapid.IntRange(0, 64).Draw(t, "room")), "at "...), model.Nanos(time))); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}
