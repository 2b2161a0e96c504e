package otf2

import (
	"maps"
	"slices"
	"sort"

	"holdup/internal/events"
	"holdup/internal/model"
)

// wholeRounds says which collectives all exported members of their communicator have. Readers match collectives by
// counting, so one that a selection or a pause takes from some members would shift all that follow. For each
// communicator, it lists by turns the rounds at which whole ones begin and cease.
type wholeRounds map[model.ObjectID][]int32

func (w wholeRounds) has(group model.ObjectID, round int32) bool {
	edges := w[group]
	return sort.Search(len(edges), func(i int) bool { return edges[i] > round })%2 == 1
}

func findWholeRounds(player *events.Player, l *layout) wholeRounds {
	// changes has, by communicator and round, how many more members have that round than the one before.
	changes := map[model.ObjectID]map[int32]int{}
	for _, thread := range player.Threads {
		for _, r := range player.InstancesOf(thread.ID) {
			if changes[r.Communicator] == nil {
				changes[r.Communicator] = map[int32]int{}
			}
			changes[r.Communicator][r.First]++
			changes[r.Communicator][r.End]--
		}
	}
	whole := wholeRounds{}
	for id, change := range changes {
		group := player.Trace.Objects[id].Communicator
		if group == nil {
			continue
		}
		present, members := 0, len(l.members(group))
		for _, round := range slices.Sorted(maps.Keys(change)) {
			if present += change[round]; (present == members) != (len(whole[id])%2 == 1) {
				whole[id] = append(whole[id], round)
			}
		}
	}
	return whole
}
