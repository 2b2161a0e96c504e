package replay

import (
	"math"
	"slices"
)

// evidence sums up what a bucket's samples lose to a cut.
type evidence struct {
	weight, sum, squares float64 // weighted
	count                float64
	// steps sums half the squared differences of successive samples, of which there are so many pairs. Samples come at
	// regular times, and that says better than their variance does how far the mean can be off.
	steps, pairs, last float64
	// These are of the children that have samples.
	children, scatter, countSquares float64
}

func (e *evidence) mean() float64 { return e.sum / max(e.weight, 1) }

// noise is the variance that one sample adds.
func (e *evidence) noise() float64 {
	variance := max(0, e.squares/max(e.weight, 1)-e.mean()*e.mean())
	return (e.steps + variance) / (e.pairs + 1)
}

// trust says how far a child's own mean is to be believed, from 0 to 1: entirely if chance cannot explain it, and
// else as far as all the children differ by more than chance.
func (e *evidence) trust(child *evidence) float64 {
	if child.count == 0 || e.children < 2 {
		return 0
	}
	noise, children := e.noise(), e.children
	chance := noise / child.count
	if math.Abs(child.mean()-e.mean()) >= math.Sqrt(chance)*(1+math.Sqrt(2*math.Log(children))) {
		return 1
	}
	spread := max(0, e.scatter-(children-1)*noise) / (e.count - e.countSquares/e.count)
	return spread / (spread + chance)
}

// estimate is the share that the work of each bucket loses.
type estimate struct {
	shares []float64
	// most is the largest that any sample loses, and uncertainty the relative error of all together, at 95%.
	most, uncertainty float64
}

// estimate takes the share that each place loses, and the number of cores.
func (r *Recording) estimate(cuts []float64, cores float64) estimate {
	b := r.buckets
	result := estimate{shares: make([]float64, len(b.parents))}
	if !r.cutsSamples(cuts) {
		return result
	}
	all, byThread, total := make([]evidence, len(b.parents)), make([]float64, len(r.lists)), 0.0
	for _, part := range b.samples {
		samples := part.table.Cursor(r.store, nil)
		for s := range samples.All() {
			cut := cuts[part.ids.places[s.place]]
			all[part.ids.buckets[s.bucket]].add(cut, float64(s.weight))
			byThread[s.thread] += cut
			total += cut
			if cut > result.most {
				result.most = cut
			}
		}
	}
	if total == 0 {
		return result
	}
	b.sumUp(all)
	result.shares[0] = all[0].mean()
	for id := 1; id < len(all); id++ {
		parent := b.parents[id]
		result.shares[id] = result.shares[parent] + all[parent].trust(&all[id])*(all[id].mean()-result.shares[parent])
	}
	// Of threads that run side by side, only one is on the critical path.
	abreast := min(total/slices.Max(byThread), max(1, cores))
	result.uncertainty = 2 * math.Sqrt(abreast*(all[0].count*all[0].noise()+result.most*result.most/4)) / total
	return result
}

// cutsSamples reports whether some cut is of a place that has samples.
func (r *Recording) cutsSamples(cuts []float64) bool {
	for id, cut := range cuts {
		if cut != 0 && r.Places[id].Samples > 0 {
			return true
		}
	}
	return false
}

// add takes the next sample.
func (e *evidence) add(cut, weight float64) {
	if e.count > 0 {
		e.steps += (cut - e.last) * (cut - e.last) / 2
		e.pairs++
	}
	e.weight += weight
	e.sum += weight * cut
	e.squares += weight * cut * cut
	e.count++
	e.last = cut
}

// sumUp gives each bucket the evidence of its children.
func (b *buckets) sumUp(all []evidence) {
	for id := len(all) - 1; id > 0; id-- {
		e, parent := &all[id], &all[b.parents[id]]
		if e.count == 0 {
			continue
		}
		parent.weight += e.weight
		parent.sum += e.sum
		parent.squares += e.squares
		parent.count += e.count
		parent.steps += e.steps
		parent.pairs += e.pairs
		parent.children++
		parent.countSquares += e.count * e.count
	}
	for id := 1; id < len(all); id++ {
		e, parent := &all[id], &all[b.parents[id]]
		parent.scatter += e.count * (e.mean() - parent.mean()) * (e.mean() - parent.mean())
	}
}
