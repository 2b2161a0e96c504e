package build

import (
	"fmt"

	"holdup/internal/human"
)

// shortRangeHint warns that a part of the run has too few samples to say which code ran. Its waits are still exact, but
// its work is named after samples outside it.
func (b *builder) shortRangeHint() []string {
	const enough = 5
	if b.options.From == 0 && b.options.To == 0 {
		return nil
	}
	samples, worked := 0, false
	for _, thread := range b.chosen {
		worked = worked || b.states[thread.ID].Work > 0
		for range b.ix.Timeline(thread).SamplesIn(b.within) {
			if samples++; samples == enough {
				return nil
			}
		}
	}
	const remedy = "The lengths of waits are exact; choose a longer range to trust the names"
	switch {
	case !worked:
		return nil
	case samples == 0:
		return []string{"No sample fell in this range, so the code that is named ran near it and may be the wrong code. " + remedy}
	}
	return []string{fmt.Sprintf("Only %s fell in this range, so the code that is named may be the wrong code. %s", human.Plural(samples, "sample"), remedy)}
}
