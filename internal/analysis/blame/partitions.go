package blame

import (
	"maps"
	"slices"

	"holdup/internal/analysis/capacity"
	"holdup/internal/index"
	"holdup/internal/model"
)

// A host's run is cut into slices of about spansPerSlice, and of at least spansPerThread for each thread. The cuts depend
// only on the trace, so that the result does not depend on the machine.
const (
	spansPerSlice  = 1 << 16
	spansPerThread = 1 << 11
	mostSlices     = 64
)

// partition is what one sweep covers: a host, for some time.
type partition struct {
	host   *capacity.Host
	during model.Interval
	parked capacity.Parked
	// bystanders are the threads that the host lacks, of the processes that it has.
	bystanders []*model.Thread
	// locks are the host's that had a queue.
	locks []model.ObjectID
	// weight is how many times its own length it stands for. If that is more than 1, window counts the windows like it.
	weight float64
	window int
	// allowance is how many segments it may go through to compare sides, beyond those that it earns.
	allowance int
}

func partitionsOf(ix *index.Index, hosts []capacity.Host, options Options) (parts []partition) {
	locks := locksByHost(ix)
	for i := range hosts {
		part := partition{host: &hosts[i], parked: capacity.ParkedOn(hosts[i]), locks: locks[hosts[i].Name], weight: 1}
		if options.Partial {
			part.bystanders = siblingsOf(hosts[i].Threads)
		}
		if options.Windows == nil {
			parts = append(parts, part.slices(ix, options.Within)...)
		}
		for _, window := range options.Windows {
			if window.Weight() == 1 {
				part.weight = 1
				parts = append(parts, part.slices(ix, window.Interval)...)
				continue
			}
			part.during, part.weight = window.Interval, window.Weight()
			parts = append(parts, part)
			part.window++
		}
	}
	for i := range parts {
		parts[i].allowance = max(freeSegments/len(parts), freeSegments/64)
	}
	return parts
}

// siblingsOf returns the other threads of some threads' processes.
func siblingsOf(threads []*model.Thread) (siblings []*model.Thread) {
	chosen, seen := map[*model.Thread]bool{}, map[*model.Process]bool{}
	for _, thread := range threads {
		chosen[thread] = true
	}
	for _, thread := range threads {
		if p := thread.Process; !seen[p] {
			seen[p] = true
			siblings = append(siblings, slices.DeleteFunc(slices.Clone(p.Threads), func(t *model.Thread) bool { return chosen[t] || t.IsStream() })...)
		}
	}
	return siblings
}

func locksByHost(ix *index.Index) map[string][]model.ObjectID {
	locks := map[string][]model.ObjectID{}
	for _, lock := range slices.Sorted(maps.Keys(ix.Holds)) {
		host := ix.Objects[lock].Process.Host
		locks[host] = append(locks[host], lock)
	}
	return locks
}

// slices cuts an interval into partitions like this one.
func (part partition) slices(ix *index.Index, within model.Interval) (parts []partition) {
	spans := 0
	for _, thread := range part.host.Threads {
		spans += ix.Recorded[thread.ID].Spans.Len()
	}
	length := within.Within(model.Interval{End: ix.Length}).Length()
	share := float64(length) / float64(max(1, ix.Length))
	count := min(max(int(share*float64(spans))/max(spansPerSlice, spansPerThread*len(part.host.Threads)), 1), mostSlices)
	for i := range model.Nanos(count) {
		part.during = model.Interval{Begin: within.Begin + length/model.Nanos(count)*i, End: within.End}
		if i > 0 {
			parts[i-1].during.End = part.during.Begin
		}
		parts = append(parts, part)
	}
	return parts
}
