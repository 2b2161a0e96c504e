package build

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/parallel"
	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
)

func (b *builder) parallelRows() []report.ParallelRegion {
	rows := []report.ParallelRegion{}
	for _, r := range b.regions.ByLength {
		rows = append(rows, report.ParallelRegion{
			Code: b.codeAt(r.Stack), Instances: r.Instances, Threads: r.Threads, Seconds: r.Length.Seconds(),
			ThreadSeconds: r.ThreadTime.Seconds(), Imbalance: r.Imbalance.Seconds(), Barriers: r.Barriers.Seconds(), Locks: r.Locks.Seconds(),
		})
	}
	return rows
}

// teamHints warns of what OpenMP's users really get wrong.
func (b *builder) teamHints(r *report.Report) (hints []string) {
	var threads, together, cores int
	for _, region := range b.regions.ByLength {
		threads = max(threads, region.Threads)
	}
	for _, p := range b.ix.Processes {
		// Nested teams, and those of several masters, add up.
		cores, together = max(cores, capacity.TeamCores(p)), max(together, min(r.Width, parallel.Members(p.Threads[0])))
	}
	if b.ix.Quota > 0 && cores > 1 {
		cores = min(cores, max(2, int(b.ix.Quota+0.5)))
	}
	switch {
	case len(b.regions.ByLength) == 0 && b.gpu == nil && mayLackOpenMP(r):
		hints = append(hints, "No parallel region ran. If the program uses OpenMP, compile and link it with -fopenmp")
	case threads == 1 && len(b.ix.Worlds) > 0 && r.Cores >= r.UsableCores:
		hints = append(hints, "Every parallel region ran on one thread, as the ranks fill all the cores that they may use. "+
			"To use threads, let the launcher give each rank more cores; otherwise a build without OpenMP saves the runtime's time")
	case threads == 1:
		hints = append(hints, "Every parallel region ran on one thread: check OMP_NUM_THREADS, if and num_threads clauses, and the cores that the launcher allows")
	case threads > 1 && cores == 1:
		hints = append(hints, fmt.Sprintf("All %d threads were bound to one core: check OMP_PROC_BIND, OMP_PLACES and the launcher's binding", threads))
	case threads > cores && cores > 0:
		hints = append(hints, fmt.Sprintf("Teams of %d threads shared %d cores, so they had to wait for a free core: try OMP_NUM_THREADS=%d", threads, cores, cores))
	case together > cores && cores > 0:
		hints = append(hints, fmt.Sprintf("Several teams with %d threads in all shared %d cores: make them smaller, or do not nest them", together, cores))
	}
	if at := slices.IndexFunc(b.regions.ByLength, b.tooShort); at >= 0 {
		region := b.regions.ByLength[at]
		hints = append(hints, fmt.Sprintf("The region in %v lasts only %s, too short to be worth starting its threads: make an outer loop parallel instead",
			b.codeAt(region.Stack), human.Seconds(region.Length.Seconds()/float64(region.Instances))))
	}
	return hints
}

// mayLackOpenMP reports whether one thread computed for a while in code that the user has compiled.
func mayLackOpenMP(r *report.Report) bool {
	if len(r.Threads) != 1 || len(r.Profile) == 0 || r.Threads[0].Work < max(0.05, r.Wall/2) {
		return false
	}
	extension := strings.ToLower(filepath.Ext(r.Profile[0].File))
	return slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".f", ".f90", ".f95", ".f03", ".f08"}, extension)
}

// tooShort is true of a region that matters, and that is either as short as a fork is, or brief and no
// faster than one thread would be.
func (b *builder) tooShort(r *parallel.Region) bool {
	const fork, brief, often = 5 * model.Microsecond, 100 * model.Microsecond, 100
	each := r.Length / model.Nanos(r.Instances)
	matters := r.Threads > 1 && r.Instances >= often && r.Length > b.within.Length()/20
	return matters && (each < fork || each < brief && r.Work() < r.Length)
}
