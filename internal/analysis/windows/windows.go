// Package windows chooses the parts of a run that stand for the rest, where its waits are too many to blame and replay in
// about the run's own time.
//
// That is stratified sampling over time. The run is cut into equal strata, and each has one window of the same share of its
// length. A window lies at a random place within its stratum, so that it cannot keep step with a program's iterations.
// Quiet stretches, such as a long serial phase, cost little and are taken whole. The choice depends only on the trace.
package windows

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"holdup/internal/index"
	"holdup/internal/model"
)

const (
	// A trace is dense if it has more than spansPerSecond for each second of the run, and of grace. Two cores analyse
	// about twice as many in a second. The windows of a dense trace have a third of that allowance.
	spansPerSecond = 1_500_000
	grace          = 2 * model.Second

	// A window should have spansPerThread of each thread, as opening one costs about as much as those.
	spansPerThread             = 256
	fewestWindows, mostWindows = 16, 512

	// The density of spans is measured in so many cells of time, on at most so many threads.
	cells, mostProbed = 1024, 256
)

// Window is a part of a run that stands for its whole stratum.
type Window struct {
	model.Interval
	Stratum model.Interval
}

// Weight is how many times its own length a window stands for.
func (w Window) Weight() float64 { return float64(w.Stratum.Length()) / float64(w.Length()) }

// Plan has windows in order, whose strata leave no gap. It is nil if nothing is left out.
type Plan []Window

// Share is the part of the time that lies in the windows.
func (p Plan) Share() float64 {
	if p == nil {
		return 1
	}
	var covered model.Nanos
	for _, w := range p {
		covered += w.Length()
	}
	return float64(covered) / float64(p[len(p)-1].Stratum.End-p[0].Stratum.Begin)
}

// At returns the time of its stratum that a time in the window stands for.
func (w Window) At(time model.Nanos) model.Nanos {
	if time >= w.End {
		return w.Stratum.End
	}
	return w.Stratum.Begin + model.Nanos(float64(time-w.Begin)*w.Weight())
}

// WithLeadIns returns the windows with some time before each, since a wait is explained by what led up to it.
func (p Plan) WithLeadIns() (intervals []model.Interval) {
	for _, w := range p {
		var leadIn model.Nanos
		if w.Weight() > 1 {
			leadIn = w.Length() / 2
		}
		intervals = append(intervals, model.Interval{Begin: w.Begin - leadIn, End: w.End})
	}
	return model.Union(intervals)
}

// Allowance is how many spans a part of a run may have and still be analysed exactly.
func Allowance(length model.Nanos) int { return int(spansPerSecond * (length + grace).Seconds()) }

// Choose returns the windows for a part of a run, or nil if that has no more spans than an allowance.
func Choose(ix *index.Index, within model.Interval, allowance int) Plan {
	var total int
	for i := range ix.Recorded {
		total += ix.Recorded[i].Spans.Len()
	}
	if total <= allowance || within.Length() < cells {
		return nil
	}
	counts := densityOf(ix, within, total)
	var spans float64
	for _, count := range counts {
		spans += count
	}
	if spans <= float64(allowance) {
		return nil
	}

	budget := float64(allowance) / 3
	busy := slices.DeleteFunc(slices.Clone(ix.Threads), func(t *model.Thread) bool { return ix.Recorded[t.ID].Spans.Len() < spansPerThread })
	count := min(max(int(budget)/spansPerThread/max(1, len(busy)), fewestWindows), mostWindows)
	quiet := quietStretches(counts, within, budget/cells/2, count)
	// Time is lost only within the session, so no window may stand for both sides of one of its ends.
	session := ix.Session()
	for _, edge := range []model.Nanos{session.Begin, session.End} {
		at := len(quiet) - len(model.EndingAfter(quiet, edge))
		if edge > within.Begin && edge < within.End && (at == len(quiet) || quiet[at].Begin > edge) {
			quiet = slices.Insert(quiet, at, model.Interval{Begin: edge, End: edge})
		}
	}
	return stratify(within, quiet, budget/spans, count)
}

// edgeOf returns where a cell begins.
func edgeOf(within model.Interval, cell int) model.Nanos {
	if cell == cells {
		return within.End
	}
	return within.Begin + within.Length()/cells*model.Nanos(cell)
}

// densityOf estimates how many spans end in each cell. A thread's chance to be probed follows its number of spans.
func densityOf(ix *index.Index, within model.Interval, total int) []float64 {
	counts := make([]float64, cells)
	step, passed := total/mostProbed+1, 0
	for _, thread := range ix.Threads {
		own := ix.Recorded[thread.ID].Spans.Len()
		chosen := (passed+own)/step - passed/step
		passed += own
		if chosen == 0 {
			continue
		}
		spans, weight := &ix.Timeline(thread).Spans, float64(chosen*step)/float64(own)
		before := spans.After(within.Begin)
		for cell := range counts {
			after := spans.After(edgeOf(within, cell+1))
			counts[cell] += weight * float64(after-before)
			before = after
		}
	}
	return counts
}

// quietStretches returns the longest runs of cells that have few spans, in order.
func quietStretches(counts []float64, within model.Interval, few float64, most int) (quiet []model.Interval) {
	const fewestCells = cells / 200
	for first := 0; first < cells; first++ {
		end := first
		for end < cells && counts[end] <= few {
			end++
		}
		if end-first >= fewestCells {
			quiet = append(quiet, model.Interval{Begin: edgeOf(within, first), End: edgeOf(within, end)})
		}
		first = end
	}
	slices.SortStableFunc(quiet, func(a, b model.Interval) int { return cmp.Compare(b.Length(), a.Length()) })
	return model.Union(quiet[:min(len(quiet), most)])
}

// stratify takes the quiet stretches whole, and spreads about count windows over the rest, which they cover a share of.
// An empty stretch only ends a stratum.
func stratify(within model.Interval, quiet []model.Interval, share float64, count int) (plan Plan) {
	chance := rand.New(rand.NewPCG(uint64(within.Length()), 0))
	longest := (within.Length()-model.Covered(quiet, within))/model.Nanos(count) + 1
	begin := within.Begin
	for _, whole := range append(quiet, model.Interval{Begin: within.End, End: within.End}) {
		for left := (whole.Begin - begin + longest - 1) / longest; left > 0; left-- {
			stratum := model.Interval{Begin: begin, End: begin + (whole.Begin-begin)/left}
			length := max(1, model.Nanos(share*float64(stratum.Length())))
			first := begin + model.Nanos(chance.Int64N(int64(stratum.Length()-length)+1))
			plan = append(plan, Window{model.Interval{Begin: first, End: first + length}, stratum})
			begin = stratum.End
		}
		if whole.Length() > 0 {
			plan = append(plan, Window{whole, whole})
		}
		begin = whole.End
	}
	return plan
}
