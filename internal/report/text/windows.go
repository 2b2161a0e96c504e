package text

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/report"
)

func (p *page) windows(r *report.Report, options Options) {
	if asked := r.Paused - r.Starved; r.AllPaused() {
		p.line("The recording was paused throughout. Shorten --delay, or use `holdup resume` while the program runs.")
	} else if asked >= 0.001 {
		p.line("The recording was paused for %s, and that time is left out.", human.Seconds(asked))
	}
	if r.Running && len(r.Now) > 0 && len(r.Hung)+len(r.Deadlocks) == 0 && r.MPI == nil && (options.Threads || !options.detailed(r)) {
		p.now(r, options.Threads)
	}
}

// now shows the threads that have waited longest first.
func (p *page) now(r *report.Report, all bool) {
	threads, most := slices.Clone(r.Now), 6
	if all {
		most = len(threads)
	}
	slices.SortStableFunc(threads, func(a, b report.Doing) int { return cmp.Compare(b.Seconds, a.Seconds) })
	var rows [][]string
	for _, doing := range threads[:min(most, len(threads))] {
		row := []string{"", threadLabel(r, doing.Thread), "working", doing.Code.String(), ""}
		if doing.Kind != format.WaitWork.String() {
			row[0], row[2] = human.Seconds(doing.Seconds), objectLabel(doing.Kind, doing.Object)
		}
		if doing.Holder != nil {
			row[4] = threadLabel(r, *doing.Holder)
		}
		rows = append(rows, row)
	}
	p.gap()
	p.styled(p.strong, "It was still running when last seen:")
	p.table(1, []string{"for", "thread", "state", "in", "waits for"}, rows)
	p.more(len(threads)-most, "thread")
}
