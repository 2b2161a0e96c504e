// Package capacity says how many cores a run could have kept busy on each host.
package capacity

import (
	"cmp"
	"math/bits"
	"slices"

	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
)

// Host is one machine's part of the run.
type Host struct {
	Name    string
	Threads []*model.Thread
	// Usable is the cores that affinity and quota allow.
	Usable float64
	// Width is the most threads that could work at once for a tenth of the multi-threaded time.
	Width int
	// Cores is the capacity that lost time is counted against.
	Cores float64
}

// Analyze returns the hosts in the order of their first processes. A positive override is each one's capacity.
func Analyze(ix *index.Index, override float64) []Host {
	var hosts []Host
	for _, p := range ix.Processes {
		at := slices.IndexFunc(hosts, func(h Host) bool { return h.Name == p.Host })
		if at < 0 {
			at, hosts = len(hosts), append(hosts, Host{Name: p.Host})
		}
		hosts[at].Threads = append(hosts[at].Threads, p.Threads...)
	}
	for i := range hosts {
		host := &hosts[i]
		host.Width = width(host.Threads)
		host.Usable = float64(cmp.Or(affinity(host.Threads), host.Width))
		if ix.Quota > 0 {
			host.Usable = min(host.Usable, ix.Quota)
		}
		host.Cores = cmp.Or(override, min(host.Usable, float64(host.Width)))
	}
	return hosts
}

// affinity counts the cores that processes were allowed. Launchers such as taskset and the shell
// do next to no work, and their wider masks do not count.
func affinity(threads []*model.Thread) (cores int) {
	work := map[string]model.Nanos{}
	var total model.Nanos
	for _, thread := range threads {
		work[string(thread.Process.CPUs)] += thread.Work
		total += thread.Work
	}
	var union []byte
	for mask, amount := range work {
		if amount < total/model.Nanos(20*len(work)) {
			continue
		}
		union = append(union, make([]byte, max(0, len(mask)-len(union)))...)
		for i := range len(mask) {
			union[i] |= mask[i]
		}
	}
	for _, mask := range union {
		cores += bits.OnesCount8(mask)
	}
	return cores
}

// change is a step in the number of live threads, and of those that could work.
type change struct {
	time       model.Nanos
	live, able int32
}

func width(threads []*model.Thread) int {
	var changes []change
	for _, thread := range threads {
		if thread.Background {
			continue
		}
		changes = append(changes, change{thread.Begin, 1, 1}, change{thread.End, -1, -1})
		spans := &index.Of(thread).Spans
		for i := range spans.Len() {
			if span := spans.At(i); span.Kind.Rule() == spec.Join || span.Kind.Rule() == spec.Child {
				changes = append(changes, change{span.Begin, 0, -1}, change{span.End, 0, 1})
			}
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.time, b.time) })
	timeAt := make([]model.Nanos, len(threads)+1) // by how many could work
	var now change
	var multithreaded model.Nanos
	for _, next := range changes {
		if length := next.time - now.time; length > 0 && now.live > 1 {
			timeAt[now.able] += length
			multithreaded += length
		}
		now = change{next.time, now.live + next.live, now.able + next.able}
	}
	var atLeast model.Nanos
	for count := len(threads); count > 1; count-- {
		if atLeast += timeAt[count]; atLeast > 0 && atLeast >= multithreaded/10 {
			return count
		}
	}
	return 1
}
