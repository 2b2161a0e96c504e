// Package bystack sums blame, waiting and CPU time by whole stacks, for flame graphs and profiles.
package bystack

import (
	"cmp"
	"maps"
	"slices"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/devices"
	"holdup/internal/analysis/profile"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/progress"
)

// Times are one stack's seconds. Over all stacks, Caused and Waited both add up to the report's waiting.
type Times struct {
	// Lost and Caused are the lost core time and the others' waiting that are charged to it.
	Lost, Caused float64
	// Waited is the time that threads waited in it.
	Waited float64
	CPU    float64
	// GPU is the time of the operation that it ends in, and GPUIdle the devices' idle time that is charged to it.
	GPU, GPUIdle float64
}

// Add adds more to it.
func (t *Times) Add(more Times) {
	t.Lost, t.Caused, t.Waited, t.CPU = t.Lost+more.Lost, t.Caused+more.Caused, t.Waited+more.Waited, t.CPU+more.CPU
	t.GPU += more.GPU
	t.GPUIdle += more.GPUIdle
}

// Key is a stack without its scope, and a kind of wait or blame. CPU time has the kind of work, which is 0.
type Key struct {
	Stack model.StackID
	Kind  blame.Kind
}

// Sum is the times of one key.
type Sum struct {
	Key
	Times
}

// Analyze returns the sums of an interval, ordered by stack and kind. They are of these threads' own time, whoever
// is to blame for it.
func Analyze(ix *index.Index, hosts []capacity.Host, within model.Interval, threads []*model.Thread, sweeping *progress.Part) []Sum {
	options := blame.Options{Within: within, Counted: within.Within(ix.Session()), Progress: sweeping}
	if len(threads) < len(ix.Threads) {
		chosen := make([]bool, len(ix.Threads))
		for _, thread := range threads {
			chosen[thread.ID] = true
		}
		options.Only = func(thread *model.Thread) bool { return thread != nil && chosen[thread.ID] }
	}
	threads, streams := model.SplitStreams(threads)
	times := map[Key]Times{}
	add := func(stack model.StackID, kind blame.Kind, more Times) {
		if more != (Times{}) {
			key := Key{ix.Stacks.Bare(stack), kind}
			sum := times[key]
			sum.Add(more)
			times[key] = sum
		}
	}
	blamed := blame.Analyze(ix, hosts, options)
	gpu := devices.Analyze(ix, streams, within, &blamed)
	for _, stack := range slices.Sorted(maps.Keys(gpu.Operations)) {
		add(stack, 0, Times{GPU: gpu.Operations[stack].Time.Seconds()})
	}
	for _, charge := range gpu.Idle {
		add(charge.Stack, 0, Times{GPUIdle: charge.Seconds})
	}
	for _, charge := range blamed.Charges {
		add(charge.Stack, charge.Kind, Times{Lost: charge.Lost, Caused: charge.Wait})
	}
	cpu := profile.Analyze(ix, threads, within)
	for _, stack := range slices.Sorted(maps.Keys(cpu)) { // sums of seconds come out the same only in the same order
		add(stack, 0, Times{CPU: cpu[stack]})
	}
	for key, waited := range waiting(ix, threads, capacity.ParkedOn(hosts...), within) {
		add(key.Stack, key.Kind, Times{Waited: waited.Seconds()})
	}
	sums := make([]Sum, 0, len(times))
	for key, sum := range times {
		sums = append(sums, Sum{key, sum})
	}
	slices.SortFunc(sums, func(a, b Sum) int { return cmp.Or(cmp.Compare(a.Stack, b.Stack), cmp.Compare(a.Kind, b.Kind)) })
	return sums
}

func waiting(ix *index.Index, threads []*model.Thread, parked capacity.Parked, within model.Interval) map[Key]model.Nanos {
	waited := map[Key]model.Nanos{}
	for _, thread := range threads {
		ix.Timeline(thread).Walk(within, func(during model.Interval, segment *model.Segment) bool {
			if segment.Waits() && !parked.Covers(thread, segment) {
				waited[Key{ix.Stacks.Plain(segment.Site), blame.Kind(segment.Kind)}] += during.Length()
			}
			return true
		})
	}
	return waited
}
