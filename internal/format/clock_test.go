package format

import "testing"

func TestPinKeepsTicksOnTheirSide(t *testing.T) {
	calibration := func(pairs ...*Event) (c Calibration) {
		for _, pair := range pairs {
			c.Add(pair)
		}
		c.Prepare()
		return c
	}
	const cut = 5000
	first, second := Clock{Nanos: 1000}.At(100), Clock{Nanos: 2000}.At(3100)
	before := calibration(first, second)
	pin, needed := before.Pin(cut)
	if _, early := before.Pin(1500); !needed || early {
		t.Fatalf("a pin is needed past the last pair: %v, and before it: %v", needed, early)
	}
	for _, drift := range []int{-300, 300} {
		after := calibration(first, second, pin, Clock{Nanos: uint64(8000 + drift)}.At(21100))
		for ticks := uint64(100); ticks < 22000; ticks++ {
			if was, is := before.Nanos(ticks), after.Nanos(ticks); was < cut != (is < cut) {
				t.Fatalf("with a drift of %d, tick %d moves from %d to %d", drift, ticks, was, is)
			}
		}
	}
}
