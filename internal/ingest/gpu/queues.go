package gpu

import (
	"maps"
	"slices"

	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/store"
)

// point is the end of an operation.
type point struct {
	time   model.Nanos
	stream int32
	stack  model.StackID
}

// points has the latest point of each of some streams. It is never changed in place, so events can share it.
type points []point

func (ps points) with(more ...point) points {
	ps = slices.Clone(ps)
	for _, p := range more {
		if at := slices.IndexFunc(ps, func(known point) bool { return known.stream == p.stream }); at < 0 {
			ps = append(ps, p)
		} else if p.time > ps[at].time {
			ps[at] = p
		}
	}
	return ps
}

// queue is a stream, as far as the calls have filled it.
type queue struct {
	Stream
	// last is the end of its last operation, whose stream is 0 if it has had none.
	last point
	// awaited are the points of other streams that its next operation waits for.
	awaited points
	// synced is the last point of it that the thread syncedBy has waited for.
	synced   model.Nanos
	syncedBy int32
}

// tail returns all that must end before the stream is empty.
func (q *queue) tail() points {
	if q.last.stream == 0 {
		return q.awaited
	}
	return q.awaited.with(q.last)
}

// placed is an operation with its stream, and crossing a point that the operation which starts at a time waits for.
type (
	placed struct {
		model.Operation
		stream int32
	}
	crossing struct {
		start model.Nanos
		point
		target int32
	}
)

// queues plays a process's calls in order, as the runtime did.
type queues struct {
	*Collector
	Result
	out     Output
	streams map[int32]*queue
	// order has the streams' ids, sorted.
	order  []int32
	events map[uint64]points
	// eventLimit is how many events it takes for the old ones to be dropped.
	eventLimit int

	// breaks are the gaps that no recorded launch has followed yet. missingSince is when the first of the launches was made
	// that lack a record, since the last that has one, or Forever.
	breaks       []model.Interval
	missingSince model.Nanos
	// missing counts those launches. synchronized says that a wait has returned since the last of them.
	missing      int
	synchronized bool

	operations *store.Sorter[placed]
	crossings  *store.Sorter[crossing]
}

const manyEvents = 1 << 16

func newQueues(c *Collector, streams map[int32]Stream, gaps []model.Interval, out Output) *queues {
	q := &queues{
		Collector: c, out: out, streams: map[int32]*queue{}, order: slices.Sorted(maps.Keys(streams)),
		events: map[uint64]points{}, eventLimit: manyEvents, breaks: gaps, missingSince: model.Forever,
		operations: store.NewSorter[placed](c.scratch, store.Layout{Times: 3, Numbers: 2}, runLength),
		crossings:  store.NewSorter[crossing](c.scratch, store.Layout{Times: 2}, runLength),
	}
	for id, stream := range streams {
		q.streams[id] = &queue{Stream: stream}
	}
	return q
}

// play is the first pass.
func (q *queues) play() {
	for call := range q.calls.All() {
		q.playUnseen(call.Number - 1)
		q.playCall(&call)
	}
	q.playUnseen(int64(model.Always.End))
	q.Facts.Gaps = append(q.Facts.Gaps, q.breaks...)
	q.Facts.Gaps = model.Union(append(q.Facts.Gaps, model.Interval{Begin: q.missingSince, End: model.Forever}))
}

// playUnseen takes the records up to a number, whose calls were not recorded.
func (q *queues) playUnseen(last int64) {
	for run := range q.runs.UpTo(model.Nanos(last)) {
		for ordering := range q.orderings.UpTo(model.Nanos(run.Call)) {
			q.applyOrdering(&ordering, &Call{})
		}
		q.enqueue(&run, &Call{Interval: run.Interval})
	}
	for ordering := range q.orderings.UpTo(model.Nanos(last)) {
		q.applyOrdering(&ordering, &Call{})
	}
}

func (q *queues) playCall(call *Call) {
	for ordering := range q.orderings.UpTo(model.Nanos(call.Number)) {
		q.applyOrdering(&ordering, call)
	}
	first := model.Forever
	for run := range q.runs.UpTo(model.Nanos(call.Number)) {
		q.enqueue(&run, call)
		first = min(first, run.Begin)
	}
	if first < model.Forever {
		q.endGaps(call, first)
	} else {
		q.noteMissing(call)
	}
}

// enqueue adds an operation to its stream.
func (q *queues) enqueue(run *Run, call *Call) {
	stream := q.streams[run.Stream]
	// The device's clock may be a little behind the host's, but no operation starts before its launch.
	if early := call.Begin - run.Begin; early > 0 {
		run.Interval = model.Interval{Begin: call.Begin, End: run.End + early}
		q.Skew = max(q.Skew, early)
	}
	o := model.Operation{
		Interval: run.Interval, Duration: run.Length(), Launched: call.Begin, Bytes: run.Bytes,
		LaunchStack: call.Stack, Launcher: call.Thread, Pageable: run.Pageable,
	}
	o.Stack, o.Region, o.Sort = q.out.Describe(run.Name, run.Sort, call.Stack)
	q.operations.Add(placed{o, run.Stream})

	end := point{run.End, run.Stream, o.Stack}
	if call.Waited && call.Action == spec.GPUTransfer {
		// A copy from pageable memory returns once its data is staged, which may be before the device has started on it.
		if run.Begin < call.End {
			q.await(call, point{min(end.time, call.End), end.stream, end.stack})
		} else {
			q.await(call, slices.DeleteFunc(stream.tail().with(), func(p point) bool { return p.time > call.End })...)
		}
	}
	for _, p := range stream.awaited {
		if p.stream != run.Stream {
			q.crossings.Add(crossing{run.Begin, p, run.Stream})
		}
	}
	stream.awaited = nil
	if end.time >= stream.last.time {
		stream.last = end
	}
}

func (q *queues) applyOrdering(o *Ordering, call *Call) {
	stream := q.streams[o.Stream]
	switch {
	case o.Stream != 0 && stream == nil: // Its definition is lost.
	case o.Records && stream != nil:
		q.events[o.Event] = stream.tail()
		q.forgetEvents(call.Begin)
	case stream != nil && o.Event != 0:
		stream.awaited = stream.awaited.with(q.events[o.Event]...)
	case o.Event != 0:
		q.await(call, q.events[o.Event]...)
	case stream != nil:
		q.await(call, stream.tail()...)
	default:
		for _, id := range q.order {
			if each := q.streams[id]; each.Context == o.Context {
				q.await(call, each.tail()...)
			}
		}
	}
}

// forgetEvents bounds the events that are kept, since PyTorch makes new ones all the time. It drops only those that are
// long over, and so cannot make anyone wait.
func (q *queues) forgetEvents(now model.Nanos) {
	if len(q.events) < q.eventLimit {
		return
	}
	maps.DeleteFunc(q.events, func(_ uint64, ps points) bool {
		return !slices.ContainsFunc(ps, func(p point) bool { return p.time > now-model.Second })
	})
	q.eventLimit = max(manyEvents, 2*len(q.events))
}

// await makes a call depend on some points, but for those that its thread has waited for already.
func (q *queues) await(call *Call, ps ...point) {
	if !call.Waited {
		return
	}
	for _, p := range ps {
		stream := q.streams[p.stream]
		if stream.syncedBy == call.Thread && stream.synced >= p.time {
			continue
		}
		stream.synced, stream.syncedBy = p.time, call.Thread
		q.Skew = max(q.Skew, p.time-call.End)
		q.out.AddWait(call.Thread, &model.Prerequisite{Interval: call.Interval, Time: min(p.time, call.End), Source: q.out.Timeline(p.stream), Stack: p.stack})
	}
}

// noteMissing takes a call that has no operation. If it must have queued one, nothing is known of the device from then on.
func (q *queues) noteMissing(call *Call) {
	q.synchronized = q.synchronized || call.Action == spec.GPUSynchronize
	// A copy of no bytes, or within the host's memory, queues nothing.
	if call.Action != spec.GPULaunch && call.Action != spec.GPULaunchGraph {
		return
	}
	// A kernel that hangs holds back the records of earlier ones. Those that the host has waited for are not the hung one.
	if q.Facts.Pending == 0 || q.synchronized {
		q.Facts.Pending, q.Facts.FirstPending = 0, call.Stack
		if call.Kernel != 0 {
			q.Facts.FirstPending, _, _ = q.out.Describe(call.Kernel, model.Kernel, call.Stack)
		}
	}
	q.Facts.Pending++
	q.missing++
	q.synchronized = false
	q.missingSince = min(q.missingSince, call.Begin)
}

// endGaps takes a call whose first operation started at a time. What was launched unseen before it may have run until then.
func (q *queues) endGaps(call *Call, start model.Nanos) {
	if q.Facts.Pending > 0 {
		q.Facts.Gaps = append(q.Facts.Gaps, model.Interval{Begin: q.missingSince, End: start})
		q.missingSince = model.Forever
		q.Missing += q.missing
		q.Facts.Pending, q.missing = 0, 0
	}
	for ; len(q.breaks) > 0 && q.breaks[0].End <= call.End; q.breaks = q.breaks[1:] {
		q.Facts.Gaps = append(q.Facts.Gaps, model.Interval{Begin: q.breaks[0].Begin, End: max(q.breaks[0].End, start)})
	}
}
