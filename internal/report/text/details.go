package text

import (
	"cmp"
	"slices"
	"strconv"

	"holdup/internal/human"
	"holdup/internal/report"
)

func (p *page) threads(r *report.Report) {
	most := p.limit(100)
	threads := r.Threads
	if len(threads) > most {
		threads = slices.SortedStableFunc(slices.Values(threads), func(a, b report.Thread) int { return cmp.Compare(b.Work, a.Work) })[:most]
	}
	var rows [][]string
	for _, t := range threads {
		rows = append(rows, []string{
			human.Seconds(t.Work), human.Seconds(t.Kernel), human.Seconds(t.Wait), human.Seconds(t.Blocked), human.Seconds(t.OffCPU),
			strconv.Itoa(t.TID), threadLabel(r, t.ThreadName), p.name(t.Entry),
		})
	}
	if header := []string{"working", "in kernel", "waiting", "blocked", "off-cpu", "tid", "thread", "started in"}; len(r.Kernel) > 0 {
		p.table(6, header, rows)
	} else { // An older trace cannot tell.
		for i := range rows {
			rows[i] = slices.Delete(rows[i], 1, 2)
		}
		p.table(5, slices.Delete(header, 1, 2), rows)
	}
	p.more(len(r.Threads)-most, "thread")
	p.kernelLines(r)
}

func (p *page) slowest(r *report.Report) {
	const causes = 3
	if len(r.Slowest) == 0 {
		p.gap()
		p.line("No thread waited for another, apart from joins and idle workers.")
	}
	for _, wait := range r.Slowest {
		p.gap()
		p.styled(p.strong, "%s at %s: %s waited on %s", human.Seconds(wait.Seconds), human.Seconds(wait.Start),
			threadLabel(r, wait.Thread), objectLabel(wait.Kind, wait.Object))
		p.line("  in %v", wait.Code)
		if wait.EndedBy != nil {
			p.line("  for %s", threadLabel(r, *wait.EndedBy))
		}
		for _, cause := range wait.Causes[:min(causes, len(wait.Causes))] {
			if share := cause.Seconds / wait.Seconds; share >= 0.02 {
				p.line("  %4s because of %v", human.Percent(share), cause.Code)
			}
		}
	}
}
