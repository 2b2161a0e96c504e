package ranks

import (
	"cmp"
	"slices"
)

// Alike sorts the ranks into a few groups by their useful share, the busiest first. It cuts at the
// widest gaps, so an outlier is a group of its own. Ranks that spread evenly are cut by their range.
func Alike(all []*Rank, most int) [][]*Rank {
	const noise, spread = 0.03, 0.15
	sorted := slices.SortedStableFunc(slices.Values(all), func(a, b *Rank) int { return cmp.Compare(b.Share(), a.Share()) })
	groups := [][]*Rank{sorted}
	for len(groups) < most {
		var group, at int
		widest := noise
		for g, members := range groups {
			top, bottom := members[0].Share(), members[len(members)-1].Share()
			for i := 1; i < len(members); i++ {
				gap := members[i-1].Share() - members[i].Share()
				if middle := (top + bottom) / 2; top-bottom > spread && members[i-1].Share() >= middle && members[i].Share() < middle {
					gap = max(gap, noise+(top-bottom)/100)
				}
				if gap > widest {
					group, at, widest = g, i, gap
				}
			}
		}
		if at == 0 {
			break
		}
		groups = slices.Replace(groups, group, group+1, groups[group][:at], groups[group][at:])
	}
	return groups
}

// Numbers lists ranks' numbers in order.
func Numbers(ranks []*Rank) []int {
	numbers := make([]int, len(ranks))
	for i, rank := range ranks {
		numbers[i] = rank.Rank
	}
	slices.Sort(numbers)
	return numbers
}
