package build

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"holdup/internal/analysis/blame"
	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
)

// efficiencyNote explains a parallel efficiency that is not the complement of the lost share. The first is POP's measure
// of each thread's waiting, and the second counts every idle or wasted core.
func (b *builder) efficiencyNote(r *report.Report) string {
	const noticeable = 0.05
	excess := r.LostShare() - (1 - r.Efficiency.Parallel)
	switch {
	case r.CoreSeconds == 0 || max(excess, -excess) < noticeable:
		return ""
	case excess < 0 && float64(r.Width) > r.Cores:
		return fmt.Sprintf("Efficiency counts all waiting of the %d threads. Less time is lost, because another thread can often use a waiter's core.", r.Width)
	case excess < 0:
		return "Efficiency counts all waiting. Less time is lost, because other threads used the waiters' cores, or there was no work for them."
	}
	if kinds := b.lossesBesidesWaiting(r.CoreSeconds); kinds != "" {
		return "Efficiency counts only waiting. The lost time also includes " + kinds + "."
	}
	return "Efficiency covers only the ranks and OpenMP's threads. The lost time also includes the cores that those left unused."
}

// lossesBesidesWaiting lists the largest kinds of lost time in which no thread waited, with their shares of the core time.
func (b *builder) lossesBesidesWaiting(coreSeconds float64) string {
	const most, least = 3, 0.02
	shares := map[string]float64{}
	for _, charge := range b.blamed.Charges {
		isWait := charge.Kind == blame.Serial || charge.Kind < blame.Idle && !model.IsBlocked(format.WaitKind(charge.Kind))
		if !charge.Detail.Waited && !isWait {
			shares[charge.Kind.String()] += charge.Lost / coreSeconds
		}
	}
	kinds := slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(shares))), func(a, b string) int { return cmp.Compare(shares[b], shares[a]) })
	var parts []string
	for _, kind := range kinds[:min(most, len(kinds))] {
		if shares[kind] >= least {
			parts = append(parts, fmt.Sprintf("%s (%s of the core time)", kind, human.Percent(shares[kind])))
		}
	}
	return strings.Join(parts, ", ")
}
