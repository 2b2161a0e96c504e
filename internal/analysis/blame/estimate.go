package blame

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"holdup/internal/analysis/windows"
	"holdup/internal/model"
)

// batchCount is how many batches the windows are dealt into. Each batch gives an estimate of its own, and their spread
// says how good the estimate of all together is.
const batchCount = 8

func newBatches() (batches []*ledger) {
	for range batchCount {
		batches = append(batches, newLedger())
	}
	return batches
}

// batchWeights yields the batches that a partition counts in, and its weight there. What is taken whole counts in all.
func (part *partition) batchWeights(batches int) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		if part.weight != 1 {
			yield(part.window%batches, part.weight*float64(batches))
			return
		}
		for batch := 0; batch < batches && yield(batch, 1); {
			batch++
		}
	}
}

// LostByRow sums the lost time of the charges.
func (r *Result) LostByRow(stacks *model.Stacks) map[Row]float64 {
	lost := map[Row]float64{}
	for _, charge := range r.Charges {
		if charge.Lost > 0 {
			lost[Row{stacks.Function(charge.Stack), charge.Kind.String()}] += charge.Lost
		}
	}
	return lost
}

// Leading returns the rows with the largest values first.
func Leading(lost map[Row]float64) []Row {
	return slices.SortedFunc(maps.Keys(lost), func(a, b Row) int {
		return cmp.Or(cmp.Compare(lost[b], lost[a]), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Module, b.Module), cmp.Compare(a.Kind, b.Kind))
	})
}

// errorOf returns the widest 95% confidence interval among the leading rows' shares of the lost time, to either side.
func errorOf(trace *model.Trace, total *Result, batches []*ledger, plan windows.Plan) (widest float64) {
	const leadingRows = 6
	const student = 2.365 // for 7 degrees of freedom
	if len(batches) == 0 || total.Lost == 0 {
		return 0
	}
	lost := total.LostByRow(trace.Stacks)
	rows := Leading(lost)
	rows = rows[:min(len(rows), leadingRows)]
	squares := make([]float64, len(rows))
	for _, batch := range batches {
		result := batch.close(trace, total.Waste)
		own := result.LostByRow(trace.Stacks)
		for i, row := range rows {
			deviation := (own[row] - lost[row]/total.Lost*result.Lost) / total.Lost
			squares[i] += deviation * deviation
		}
	}
	var heaviest float64
	for _, window := range plan {
		heaviest = max(heaviest, window.Weight())
	}
	unseen := 1 - 1/heaviest
	return student * math.Sqrt(unseen*slices.Max(squares)/(batchCount*(batchCount-1)))
}

// Calibrate scales an estimate to the exact totals: the threads' waiting, and their CPU time while time was counted. Each
// second that they worked less than the windows suggest is a second more in which a core was free.
//
// What the windows have missed is spread over all rows, though it may belong to one that they never saw. The batches cannot
// show that, since they have all missed it, so the error is at least its share.
func (r *Result) Calibrate(waited, worked float64) {
	waitFactor, freeFactor := 1.0, 1.0
	if r.Wait > 0 {
		waitFactor = waited / r.Wait
	}
	if free := r.Lost - r.Wasted + r.Idle; free > 0 {
		freeFactor = max(0, free+r.Worked-worked) / free
	}
	if freeFactor > 1 {
		r.Error = max(r.Error, 1-1/freeFactor)
	}
	r.Wait, r.Worked = r.Wait*waitFactor, worked
	r.Lost, r.Idle = (r.Lost-r.Wasted)*freeFactor+r.Wasted, r.Idle*freeFactor
	r.OnDevice *= freeFactor
	r.Unexplained *= freeFactor
	for i := range r.Charges {
		r.Charges[i].Wait *= waitFactor
		if !r.Charges[i].Detail.Busy {
			r.Charges[i].Lost *= freeFactor
		}
	}
}
