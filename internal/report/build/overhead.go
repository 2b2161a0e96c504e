package build

import (
	"fmt"

	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
)

// What the probe adds for each thing that it records, in round figures from docs/performance.md.
const (
	threadCost = 25 * model.Microsecond
	sampleCost = 4 * model.Microsecond
	eventCost  = model.Nanos(60) // a wait or a release
	callCost   = model.Nanos(25) // of a function or region
)

// overhead is the probe's estimated CPU time, by what it went to.
type overhead struct{ processes, threads, events model.Nanos }

func (o overhead) total() model.Nanos { return o.processes + o.threads + o.events }

func (b *builder) overhead() (o overhead) {
	for _, p := range b.ix.Processes {
		o.processes += p.ProbeStart
		for i := range p.Usage.Totals {
			o.events += model.Nanos(p.Usage.Totals[i].Calls) * callCost
		}
	}
	for i := range b.ix.Recorded {
		recorded := &b.ix.Recorded[i]
		o.threads += threadCost
		o.events += model.Nanos(recorded.Spans.Len()+recorded.Releases.Len())*eventCost + model.Nanos(recorded.Samples.Len())*sampleCost
	}
	return o
}

// addOverhead states holdup's own cost, and warns if it may have changed the answer. The counts are those of the whole
// trace, so a report on a part has none.
func (b *builder) addOverhead(r *report.Report) {
	const noticeable, briefest = 0.05, 20 * model.Millisecond
	if b.isPartial() || b.within != (model.Interval{End: b.ix.Length}) {
		return
	}
	o := b.overhead()
	r.Overhead = o.total().Seconds()
	if o.total() < briefest || r.Overhead < noticeable*r.Cores*r.Wall {
		return
	}
	reason := "to record very frequent calls and waits"
	switch max(o.processes, o.threads, o.events) {
	case o.processes:
		reason = "to start in " + human.Plural(len(b.ix.Processes), "process")
	case o.threads:
		reason = "to start in " + human.Plural(len(b.ix.Threads), "thread")
	}
	r.Hints = append(r.Hints, fmt.Sprintf("holdup itself used about %s of CPU time, mostly %s. "+
		"The program is faster without it, and the shares above may differ", human.Seconds(r.Overhead), reason))
}
