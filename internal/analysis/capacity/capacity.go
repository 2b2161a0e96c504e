// Package capacity says how many cores a run could have kept busy on each host.
package capacity

import (
	"cmp"
	"math/bits"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
)

// Host is the part of the run on one resource, which is a machine's cores.
type Host struct {
	Name     string
	Resource model.Resource
	Threads  []*model.Thread
	// Usable is the cores that affinity and quota allow.
	Usable float64
	// Parked are the pools among Threads that had next to no work.
	Parked []Pool
	// Width is how many threads the program tried to keep busy. With 8 workers and a logger, it is 8. A brief burst of
	// further threads, for under a tenth of the multi-threaded time, does not raise it.
	Width int
	// Cores is the capacity that lost time is counted against.
	Cores float64
}

// Analyze returns the hosts in the order of their first processes. A positive override is each one's capacity.
func Analyze(ix *index.Index, override float64) []Host {
	return Of(ix, ix.Threads, Options{Cores: override})
}

// Options overrides what the trace suggests.
type Options struct {
	// Cores is each host's capacity, if it is positive.
	Cores float64
	// AllPools makes every pool count, however little work it had.
	AllPools bool
}

// Of is Analyze for some threads, as if they were the whole program.
func Of(ix *index.Index, threads []*model.Thread, options Options) []Host {
	var hosts []Host
	places := map[model.Resource]int{}
	for _, thread := range threads {
		if thread.IsStream() {
			continue // It occupies a device, and never a core.
		}
		resource := thread.Resource()
		at, known := places[resource]
		if !known {
			at = len(hosts)
			places[resource] = at
			hosts = append(hosts, Host{Name: resource.Host, Resource: resource})
		}
		hosts[at].Threads = append(hosts[at].Threads, thread)
	}
	for i := range hosts {
		host := &hosts[i]
		if !options.AllPools {
			host.Parked = parkedPools(ix, host.Threads)
		}
		host.Width = width(ix, host.Threads, ParkedOn(*host))
		host.Usable = float64(cmp.Or(affinity(host.Threads), host.Width))
		if ix.Quota > 0 {
			host.Usable = min(host.Usable, ix.Quota)
		}
		host.Cores = cmp.Or(options.Cores, min(host.Usable, float64(host.Width)))
	}
	return hosts
}

// affinity counts the cores that processes were allowed. Launchers such as taskset and the shell
// do next to no work, and their wider masks do not count. A rank's cores always count, even if it only waits.
func affinity(threads []*model.Thread) int {
	work := map[string]model.Nanos{}
	var total model.Nanos
	var bound []byte
	for _, thread := range threads {
		// A runtime may have bound the main thread before the probe looked, so its team's masks count too.
		work[string(thread.Process.CPUs)] += thread.Work
		bound = orMasks(bound, string(thread.CPUs))
		if thread.Process.World != nil {
			bound = orMasks(bound, string(thread.Process.CPUs))
		}
		total += thread.Work
	}
	for mask, amount := range work {
		if amount >= total/model.Nanos(20*len(work)) {
			bound = orMasks(bound, mask)
		}
	}
	return countCores(bound)
}

// TeamCores counts the cores that a process's teams may run on, or returns 0 if it has none.
func TeamCores(p *model.Process) int {
	var bound []byte
	for _, thread := range p.Threads {
		bound = orMasks(bound, string(thread.CPUs))
	}
	return countCores(bound)
}

func orMasks(union []byte, mask string) []byte {
	union = append(union, make([]byte, max(0, len(mask)-len(union)))...)
	for i := range len(mask) {
		union[i] |= mask[i]
	}
	return union
}

func countCores(mask []byte) (cores int) {
	for _, part := range mask {
		cores += bits.OnesCount8(part)
	}
	return cores
}

// change is a step in the number of live threads, and of those that could work.
type change struct {
	time       model.Nanos
	live, able int32
}

func width(ix *index.Index, threads []*model.Thread, parked Parked) int {
	var changes []change
	for _, thread := range threads {
		if thread.Background || parked[thread.ID] {
			continue
		}
		changes = append(changes, change{thread.Begin, 1, 1}, change{thread.End, -1, -1})
		if !thread.Kinds.Has(spec.Join) && !thread.Kinds.Has(spec.Child) && thread.Kinds&(1<<format.WaitThreadJoin) == 0 {
			continue
		}
		for span := range ix.Timeline(thread).Spans.All() {
			if AwaitsEnd(span.Kind) {
				changes = append(changes, change{span.Begin, 0, -1}, change{span.End, 0, 1})
			} else if span.Kind.Rule() == spec.Unseen {
				changes = append(changes, change{span.Begin, -1, -1}, change{span.End, 1, 1})
			}
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.time, b.time) })
	timeAt := make([]model.Nanos, len(threads)+1) // by how many could work
	var now change
	var multithreaded, shared model.Nanos
	for _, next := range changes {
		if length := next.time - now.time; length > 0 && now.live > 1 {
			timeAt[now.able] += length
			shared += length
		}
		if now.able > 1 {
			multithreaded += next.time - now.time
		}
		now = change{next.time, now.live + next.live, now.able + next.able}
	}
	if multithreaded < shared/50 {
		return 1 // It is only the moments between starting a thread or child and waiting for it.
	}
	var atLeast model.Nanos
	for count := len(threads); count > 1; count-- {
		if atLeast += timeAt[count]; atLeast > 0 && atLeast >= multithreaded/10 {
			return count
		}
	}
	return 1
}
