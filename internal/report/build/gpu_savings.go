package build

import (
	"cmp"
	"maps"
	"slices"

	"holdup/internal/analysis/replay"
	"holdup/internal/model"
)

// idleSavingRows is how many functions that kept a device idle get a replay each.
const idleSavingRows = 3

// idleFunctions returns the leading functions that kept the devices idle, and for how long each did.
func (b *builder) idleFunctions() (leading []model.Function, idle map[model.Function]float64) {
	if b.gpu == nil {
		return nil, nil
	}
	idle = map[model.Function]float64{}
	for _, charge := range b.gpu.Idle {
		if function := b.ix.Stacks.Function(charge.Stack); !charge.Detail.WakeUp && function.Name != model.Unknown && function.Name != model.Preempted {
			idle[function] += charge.Seconds
		}
	}
	leading = slices.SortedFunc(maps.Keys(idle), func(x, y model.Function) int {
		return cmp.Or(cmp.Compare(idle[y], idle[x]), cmp.Compare(x.Name, y.Name), cmp.Compare(x.Module, y.Module))
	})
	leading = slices.DeleteFunc(leading, func(f model.Function) bool { return idle[f] < b.within.Length().Seconds()/50 })
	return leading[:min(len(leading), idleSavingRows)], idle
}

// replayIdleFunctions replays the run without each leading function. Moving it out of the device's way saves no more than
// that, and no more than the time for which it kept one device idle.
func (b *builder) replayIdleFunctions(recording *replay.Recording) map[model.Function]float64 {
	leading, idle := b.idleFunctions()
	if len(leading) == 0 {
		return nil
	}
	var scenarios []replay.Scenario
	for _, function := range leading {
		scenarios = append(scenarios, replay.Scenario{Cut: replay.Removing(func(place replay.Place) bool {
			return !place.HandOff && b.ix.Stacks.Function(place.Stack) == function
		})})
	}
	savings := map[model.Function]float64{}
	for i, length := range recording.Lengths(scenarios...) {
		savings[leading[i]] = min(max(0, b.ix.Length-length).Seconds(), idle[leading[i]])
	}
	return savings
}
