package build

import (
	"fmt"
	"slices"

	"holdup/internal/analysis/deadlock"
	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
)

func (b *builder) addPauses(r *report.Report) {
	var paused, recorded, starved []model.Interval
	for _, p := range b.ix.Processes {
		from := p.Begin
		for _, pause := range p.Recording.Pauses {
			recorded, from = append(recorded, model.Interval{Begin: from, End: pause.Begin}), pause.End
		}
		recorded = append(recorded, model.Interval{Begin: from, End: p.End})
		paused, starved = append(paused, p.Recording.Pauses...), append(starved, p.Recording.Starved...)
		r.Running = r.Running || p.Recording.Alive != 0
	}
	if model.Covered(model.Union(paused), b.within) > 0 {
		r.Paused = (b.within.Length() - model.Covered(model.Union(recorded), b.within)).Seconds()
	}
	r.Starved = model.Covered(model.Union(starved), b.within).Seconds()
	if b.options.Continues {
		b.countOnce(r)
	}
	if r.Running && b.options.To == 0 {
		b.addNow(r)
	}
}

func (b *builder) addNow(r *report.Report) {
	for _, thread := range b.ix.Threads {
		if thread.Process.Recording.Alive != 0 && !thread.Finished {
			r.Now = append(r.Now, b.doing(thread))
		}
	}
	// Threads are looked at one after another, so brief waits may only seem to form a circle.
	const longEnough = 0.05
	brief := func(wait report.Stuck) bool { return wait.Since > b.ix.Length.Seconds()-longEnough }
	r.Deadlocks = slices.DeleteFunc(r.Deadlocks, func(d report.Deadlock) bool { return slices.ContainsFunc(d.Threads, brief) })
	if slices.ContainsFunc(r.Hung, brief) {
		r.Hung = []report.Stuck{}
	}
}

func (b *builder) doing(thread *model.Thread) report.Doing {
	timeline := b.ix.Timeline(thread)
	span, waits := timeline.FinalWait()
	if !waits || span.Length() == 0 {
		stack := thread.Entry
		if sample := timeline.Samples.Last(); sample != nil {
			stack = sample.Stack
		}
		return report.Doing{Stuck: report.Stuck{Thread: nameOf(thread), Kind: format.WaitWork.String(), Code: b.codeAt(stack)}}
	}
	wait, _ := deadlock.LastWait(b.ix, timeline, span)
	return report.Doing{Stuck: b.stuckRows([]deadlock.Stuck{wait})[0], Seconds: thread.Stalled.Seconds()}
}

// warnOfRoom says what the size limit has cost.
func warnOfRoom(r *report.Report) {
	if r.Folded > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the first %s did not fit in --max-size, and count only as totals. Causes, the profile, commands, threads, "+
			"locks and regions include that time; --top-down, the profile's lines, callers, single waits, requests, ranks, I/O, the heap and counters do not", human.Seconds(r.Folded)))
	}
	if r.Dropped > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the first %s were dropped, to keep the newest events within --max-size", human.Seconds(r.Dropped)))
	}
	if r.Starved > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s were not recorded, because the trace was full and holdup could not make room fast enough; raise --max-size",
			human.Seconds(r.Starved)))
	}
	r.Complete = len(r.Warnings) == 0
}
