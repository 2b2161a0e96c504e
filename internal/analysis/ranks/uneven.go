package ranks

import (
	"slices"

	"holdup/internal/index"
	"holdup/internal/model"
)

// Uneven says which ranks spend clearly longer in a function than the usual one does.
type Uneven struct {
	Ranks []int
	// Most is the longest that a rank spends there, and Median the lower median of all.
	Most, Median model.Nanos
}

// UnevenIn compares the ranks' time, working or blocked, in each of some pieces of code. Along a chain of
// waits every rank is late, so only this tells where a delay begins. Each piece is given as a test of stacks.
func UnevenIn(ix *index.Index, result *Result, pieces []func(model.StackID) bool) []Uneven {
	places := map[model.StackID][]int{}
	times := make([][]model.Nanos, len(pieces))
	for i := range times {
		times[i] = make([]model.Nanos, len(result.Ranks))
	}
	for r, rank := range result.Ranks {
		add := func(stack model.StackID, time model.Nanos) {
			own, known := places[stack]
			if !known {
				for place, covers := range pieces {
					if covers(stack) {
						own = append(own, place)
					}
				}
				places[stack] = own
			}
			for _, place := range own {
				times[place][r] += time
			}
		}
		for _, thread := range rank.Threads {
			for sample := range ix.Timeline(thread).SamplesIn(result.Within) {
				add(sample.Stack, sample.CPU+sample.OffCPU)
			}
		}
		for stack, time := range rank.blocked {
			add(stack, time)
		}
	}
	uneven := make([]Uneven, len(pieces))
	for i := range uneven {
		uneven[i] = outliers(result.Ranks, times[i])
	}
	return uneven
}

// outliers are those in the upper half of the way from the median to the most.
func outliers(ranks []*Rank, times []model.Nanos) Uneven {
	sorted := slices.Sorted(slices.Values(times))
	u := Uneven{Most: sorted[len(sorted)-1], Median: sorted[(len(sorted)-1)/2]}
	for i, time := range times {
		if u.Most > u.Median+u.Median/10 && time > (u.Most+u.Median)/2 {
			u.Ranks = append(u.Ranks, ranks[i].Rank)
		}
	}
	return u
}
