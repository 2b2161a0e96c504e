package build

import (
	"fmt"

	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
)

// loadHints says whether other programs took the cores, or the program's own threads took them from each other.
// denied is the core time that was free while threads with work were off the CPU.
func (b *builder) loadHints(r *report.Report, denied float64) (hints []string) {
	var preempted float64
	for _, row := range r.Blame {
		if row.Function == model.Preempted {
			preempted += row.Lost
		}
	}
	matters := func(seconds float64) bool {
		return !r.LittleLost() && seconds > r.Lost/3 && seconds > r.CoreSeconds/100
	}
	switch {
	case matters(preempted):
		hints = append(hints, fmt.Sprintf("%s of the core time was lost because threads were preempted, by other programs or a CPU quota. "+
			"That also inflates waits and imbalance, so run again on a quiet machine", human.Percent(preempted/r.CoreSeconds)))
	case matters(denied):
		hints = append(hints, fmt.Sprintf("Threads that had work were off the CPU for %s of the core time. "+
			"If other programs were using the cores, run again on a quiet machine", human.Percent(denied/r.CoreSeconds)))
	}
	return append(hints, b.oversubscriptionHint(r, denied)...)
}

// oversubscriptionHint is for plain threads and processes. Teams and ranks have hints of their own.
func (b *builder) oversubscriptionHint(r *report.Report, denied float64) []string {
	if float64(r.Width) < r.UsableCores+1 || len(r.ParallelRegions) > 0 || len(b.ix.Worlds) > 0 {
		return nil
	}
	queued := -denied - b.offCPUInLibcLocks()
	for _, thread := range r.Threads {
		queued += thread.OffCPU
	}
	if queued < r.CoreSeconds/4 {
		return nil
	}
	return []string{fmt.Sprintf("%d threads shared %.4g cores, and spent %s waiting for their turns. "+
		"More threads than cores add no speed, and make locks and barriers slower", r.Width, r.UsableCores, human.Seconds(queued))}
}
