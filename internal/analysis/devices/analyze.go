package devices

import (
	"holdup/internal/analysis/blame"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/store"
)

// Result is the answer for all devices.
type Result struct {
	Devices []*Device
	// Operations sums them by their stacks, which also say where they were launched.
	Operations map[model.StackID]*Operations
	// Idle divides the devices' idle time among its root causes.
	Idle []blame.IdleCharge
	// Drains sums, by the stack of the call, the host's waits that let a device run dry.
	Drains map[model.StackID]*Drain
}

// Operations are those with one stack. Their counts have only those that began in the interval.
type Operations struct {
	Sort        model.OperationSort
	LaunchStack model.StackID
	Count       int
	Bytes       int64
	Time        model.Nanos
	// Pageable are the copies among them whose host memory was not pinned.
	Pageable Pageable
	// Brief counts the kernels that were over before the host had launched the next, and BriefIdle is the idle time after those.
	Brief     int
	BriefIdle model.Nanos
}

// Pageable sums copies to or from pageable memory.
type Pageable struct {
	Count int
	Bytes int64
	// Time is from their launch, or from the end of the work before them, to their end. It includes the staging on the host.
	Time model.Nanos
}

// Drain sums the waits after which a device had nothing left to do.
type Drain struct {
	Count int
	// Idle is the device's idle time right after them, but for each no more than the wait lasted: that is as far as the host
	// could have got ahead without it.
	Idle model.Nanos
}

// A kernel is too short for its launch if it takes under briefKernel, and the device then waits longer than that for the
// next. A gap of over longestLaunch has some other reason than the cost of launching.
const (
	briefKernel   = 20 * model.Microsecond
	longestLaunch = 100 * model.Microsecond
)

// Analyze looks at some streams' devices within an interval. The blame must be that of the same interval.
func Analyze(ix *index.Index, streams []*model.Thread, within model.Interval, blamed *blame.Result) *Result {
	a := &analysis{
		Result: &Result{Devices: Of(streams), Operations: map[model.StackID]*Operations{}, Drains: map[model.StackID]*Drain{}},
		ix:     ix, within: within, explainer: blamed.NewIdleExplainer(ix), spans: map[*model.Thread]*store.Cursor[model.Span]{},
	}
	for _, d := range a.Devices {
		var last model.Operation // to end
		for visit := range d.Sweep(ix, within) {
			a.count(visit, &last)
			a.explain(visit, &last)
			if visit.End > last.End {
				last = *visit.Operation
			}
		}
	}
	a.Idle = a.explainer.Charges()
	return a.Result
}

type analysis struct {
	*Result
	ix        *index.Index
	within    model.Interval
	explainer *blame.IdleExplainer
	// spans has a cursor for each launching thread.
	spans map[*model.Thread]*store.Cursor[model.Span]
}

func (a *analysis) count(visit *Visit, last *model.Operation) {
	inside := visit.Within(a.within).Length()
	if inside == 0 {
		return
	}
	sum := a.Operations[visit.Stack]
	if sum == nil {
		sum = &Operations{Sort: visit.Sort, LaunchStack: visit.LaunchStack}
		a.Operations[visit.Stack] = sum
	}
	sum.Time += visit.Duration - (visit.Length() - inside)
	if visit.Begin < a.within.Begin {
		return
	}
	sum.Count++
	sum.Bytes += visit.Bytes
	if visit.Pageable {
		sum.Pageable.Count++
		sum.Pageable.Bytes += visit.Bytes
		sum.Pageable.Time += model.Interval{Begin: max(visit.Launched, last.End), End: visit.End}.Within(a.within).Length()
	}
}

// explain charges the idle time before an operation to its root causes, and to the mistake that let it begin, if any.
func (a *analysis) explain(visit *Visit, last *model.Operation) {
	var idle model.Nanos
	for _, part := range visit.Idle {
		a.explainer.Add(visit.Stream, part)
		idle += part.Length()
	}
	launcher := visit.Stream.Process.ThreadNumbered(int(visit.Launcher))
	if idle == 0 || launcher == nil {
		return
	}
	if wait := a.waitUntil(launcher, visit.Idle[0].Begin, visit.Launched); wait != nil {
		site := a.ix.Stacks.Plain(wait.Stack)
		if a.Drains[site] == nil {
			a.Drains[site] = &Drain{}
		}
		a.Drains[site].Count++
		a.Drains[site].Idle += min(idle, wait.Length())
	} else if sum := a.Operations[last.Stack]; sum != nil && isTooShort(last, visit.Operation, idle) {
		sum.Brief++
		sum.BriefIdle += idle
	}
}

// isTooShort reports whether an operation left its device idle just because launching the next took longer than it did.
func isTooShort(o, next *model.Operation, idle model.Nanos) bool {
	wasQueued := next.Begin-next.Launched > longestLaunch
	return o.Sort == model.Kernel && o.Duration < min(briefKernel, idle) && idle < longestLaunch && !wasQueued
}

// waitUntil returns the wait for a device that a thread was in when that ran dry, and left before its next launch, or nil.
func (a *analysis) waitUntil(thread *model.Thread, dry, launched model.Nanos) *model.Span {
	if a.spans[thread] == nil {
		a.spans[thread] = &a.ix.Timeline(thread).Spans
	}
	spans := a.spans[thread]
	// The device's clock may be a little ahead of the host's.
	if at := spans.After(dry - briefKernel); at < spans.Len() {
		if span := spans.At(at); span.Kind == format.WaitGPU && span.Begin < dry && span.End <= launched {
			return span
		}
	}
	return nil
}
