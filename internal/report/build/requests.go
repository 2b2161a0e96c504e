package build

import (
	"maps"
	"slices"
	"strings"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/causes"
	"holdup/internal/analysis/profile"
	"holdup/internal/analysis/replay"
	"holdup/internal/analysis/serving"
	"holdup/internal/analysis/windows"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/symbol"
)

// requests is what is known of a server's requests. The load is nil for any other program.
type requests struct {
	load *serving.Load
	// during is the part of the load that is reported on. blamed and cpu are of that time alone, without the server's start and end.
	during model.Interval
	blamed blame.Result
	cpu    map[model.StackID]float64
	// underLoad is the recording that gives throughputs, if they are wanted, and throughput has each priced cause's.
	underLoad  *replay.Recording
	throughput map[*causes.Cause]float64
}

// findRequests finds out whether the run was a server's. It comes before findCauses, since a server's turns are one cause.
func (b *builder) findRequests() {
	if load := serving.Find(b.ix, b.parked); load != nil && load.Within(b.within).Length() > 0 {
		b.requests.load, b.requests.during = load, load.Within(b.within)
	}
}

// measureRequests finds what the requests' time went to. Totals keep nothing of that.
func (b *builder) measureRequests() {
	q := &b.requests
	if q.load == nil || b.options.noPath {
		return
	}
	options := blame.Options{Within: q.during, Counted: q.during, Partial: b.isPartial()}
	if !b.options.Exact {
		options.Windows = windows.Choose(b.ix, q.during, b.options.allowance(q.during))
	}
	q.blamed, q.cpu = blame.Analyze(b.ix, b.hosts, options), profile.Analyze(b.ix, b.chosen, q.during)
}

// wantsThroughput reports whether fixes can be priced by a server's requests. Unlike its run, those need not have ended.
func (b *builder) wantsThroughput() bool {
	q := &b.requests
	return q.load != nil && q.during == q.load.Interval && !b.options.NoSavings && len(b.causes) > 0
}

// priceRequests replays the fixes under load. A fix then saves what the requests gain, unless most of its loss lies outside them.
func (b *builder) priceRequests(recording *replay.Recording) {
	q := &b.requests
	q.underLoad, q.throughput = recording.UnderLoad(q.load), map[*causes.Cause]float64{}
	gained := b.replayFixes(q.underLoad)
	for cause, saved := range gained.byCause {
		q.throughput[cause] = q.underLoad.Throughput(q.underLoad.Length() - model.Nanos(saved*1e9))
		if b.replayedShare(q.underLoad, cause) < 0.5 {
			gained.byCause[cause] = max(saved, b.savings.byCause[cause])
		}
	}
	for row, saved := range gained.byRow {
		gained.byRow[row] = max(saved, b.savings.byRow[row])
	}
	b.savings.byCause, b.savings.byRow = gained.byCause, gained.byRow
}

// roomToSpread is the most that moving work to other cores can save. Under load, the cores may be full already.
func (b *builder) roomToSpread(recording *replay.Recording) float64 {
	if recording != b.requests.underLoad {
		return recording.Length().Seconds()
	}
	return max(0, recording.Length().Seconds()-b.requests.blamed.Worked/b.cores())
}

// addRequests takes a report whose causes are still in the builder's order.
func (b *builder) addRequests(r *report.Report) {
	q := &b.requests
	spent := q.blamed.Worked + q.blamed.Lost
	if q.load == nil || spent == 0 {
		return
	}
	r.Requests = &report.Requests{From: q.during.Begin.Seconds(), Seconds: q.during.Length().Seconds(), CoreSeconds: spent}
	if q.underLoad != nil {
		r.Requests.FullLoad = q.underLoad.Length().Seconds()
	}
	for i, took := range b.timeOfRequestsByCause() {
		r.Causes[i].Requests = &report.CauseRequests{Share: min(1, took/spent)}
		if throughput, known := q.throughput[b.causes[i]]; known {
			r.Causes[i].Requests.Throughput = &throughput
		}
	}
}

// lostInRequests returns the time that a cause lost while requests were answered.
func (b *builder) lostInRequests(cause *causes.Cause) (lost float64) {
	charges, isOwn := b.requests.blamed.Charges, false
	for i := range charges {
		charge := &charges[i]
		if i == 0 || charge.Detail != charges[i-1].Detail || charge.Kind != charges[i-1].Kind {
			isOwn = b.familyOf(charge) == cause.Family()
		}
		if isOwn && charge.Lost > 0 && (cause.Family().Whole || cause.Covers(charge.Stack)) {
			lost += charge.Lost
		}
	}
	return lost
}

// replayedShare is the part of a cause's lost time that a recording's replays cover. Under load, a server's start is none of it.
func (b *builder) replayedShare(recording *replay.Recording, cause *causes.Cause) float64 {
	if recording != b.requests.underLoad {
		return 1
	}
	return min(1, b.lostInRequests(cause)/cause.Lost)
}

// timeOfRequestsByCause adds up each cause's lost time, and the CPU time of its code while that held others up. A second of
// such running loses at least a second, so any more is ordinary work. Code that several causes cover counts for the largest.
func (b *builder) timeOfRequestsByCause() []float64 {
	q, lost := &b.requests, make([]float64, len(b.causes))
	for at, cause := range b.causes {
		lost[at] = b.lostInRequests(cause)
	}
	took := slices.Clone(lost)
	for _, stack := range slices.Sorted(maps.Keys(q.cpu)) {
		for at, cause := range b.causes {
			if lost[at] > 0 && cause.Covers(stack) {
				took[at] = min(took[at]+q.cpu[stack], 2*lost[at])
				break
			}
		}
	}
	return took
}

// takesTurns reports whether a charge is for a lock that a server makes itself.
func (b *builder) takesTurns(charge *blame.Charge) bool {
	return b.requests.load != nil && charge.Detail.Waited && b.requests.load.TakesTurns(charge.Detail.Waiter) &&
		report.KindOf(charge.Kind.String()).Family == report.Awaited
}

// turnsSentence names several callers of the wait. The innermost ones are only the means, and those above say which lock it is.
func (b *builder) turnsSentence(waiter model.StackID) string {
	const most = 5
	var names []string
	for _, id := range slices.Backward(b.ix.Stacks.Callers(waiter, nil)) {
		if name := b.ix.Stacks.Frame(id).Function; !symbol.Unnamed(name) && len(names) < most {
			names = append(names, name)
		}
	}
	switch len(names) {
	case 0:
		return ""
	case 1:
		return "The waits were in " + names[0] + "."
	}
	return "The waits were in " + names[0] + ", under " + strings.Join(names[1:], ", ") + "."
}
