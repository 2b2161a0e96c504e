package otf2

import (
	"maps"
	"slices"
	"sort"

	"holdup/internal/events"
	"holdup/internal/model"
)

// wholeInstances says which collectives all exported members of their communicator have. Readers match collectives by
// counting, so one that a selection or a pause takes from some members would shift all that follow. For each communicator,
// it lists by turns the numbers at which a run of whole instances begins and ends.
type wholeInstances map[model.ObjectID][]int32

func (w wholeInstances) has(communicator model.ObjectID, number int32) bool {
	edges := w[communicator]
	return sort.Search(len(edges), func(i int) bool { return edges[i] > number })%2 == 1
}

func findWholeInstances(player *events.Player, l *layout) wholeInstances {
	// changes has, by communicator and number, how many more members have that instance than the one before.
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
	whole := wholeInstances{}
	for id, change := range changes {
		communicator := player.Trace.Objects[id].Communicator
		if communicator == nil {
			continue
		}
		present, members := 0, len(l.members(communicator))
		for _, number := range slices.Sorted(maps.Keys(change)) {
			present += change[number]
			if (present == members) != (len(whole[id])%2 == 1) {
				whole[id] = append(whole[id], number)
			}
		}
	}
	return whole
}
