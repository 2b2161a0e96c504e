package main

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
)

// failAt runs two rounds, in which one call fails, and returns the tracers' initials in the order called.
func failAt(call int) (order string, taken result, err error) {
	taken, err = interleave(measure{}, []tracer{untraced(), holdup(""), eztrace("")}, 2, func(t tracer) (run, error) {
		if order += t.name[:1]; len(order) == call {
			return run{}, errors.New("it broke")
		}
		return run{size: len(order)}, nil
	})
	return order, taken, err
}

func TestRoundsRotateAfterAWarmUp(t *testing.T) {
	order, taken, err := failAt(0)
	expect(t, nil, err)
	expect(t, "UhE"+"hEU"+"EUh", order)
	expect(t, 2, len(taken.rounds))
	expect(t, 4, taken.rounds[0][holdupName].size)
}

func TestAFailedPeerIsNotRunAgain(t *testing.T) {
	order, _, _ := failAt(3)
	expect(t, "UhE"+"hU"+"Uh", order)
}

func TestAFailedPeerIsLeftOutOfEveryRound(t *testing.T) {
	_, taken, err := failAt(7)
	expect(t, nil, err)
	expect(t, []string{"EZTrace is left out: it broke."}, taken.notes)
	for _, each := range taken.rounds {
		expect(t, []string{untracedName, holdupName}, slices.Sorted(maps.Keys(each)))
	}
}

func TestAFailureOfHoldupEndsTheMeasure(t *testing.T) {
	_, _, err := failAt(2)
	expectError(t, "holdup: it broke", err)
}

func expectError(t *testing.T, want string, err error) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("want an error with %q, got %v", want, err)
	}
}
