package text

import (
	"holdup/internal/human"
	"holdup/internal/report"
)

// tasks shows the task constructs, if making and scheduling them has lost time or threads have waited for them.
func (p *page) tasks(r *report.Report) {
	most := p.limit(4)
	if r.LittleLost() && !p.whole {
		return
	}
	var rows [][]string
	for _, t := range r.Tasks[:min(most, len(r.Tasks))] {
		saving := ""
		if t.Saving != nil {
			saving = human.Seconds(*t.Saving)
		}
		rows = append(rows, []string{human.Count(int(t.Count)), human.Seconds(t.Median), human.Seconds(t.Runtime), saving, p.name(t.Function), p.name(t.Place())})
	}
	if len(rows) > 0 {
		p.table(4, []string{"tasks", "median", "in runtime", "cut-off saves", "task construct", ""}, rows)
		p.more(len(r.Tasks)-most, "construct")
	}
}

// kernelSummary shows the lines with the most kernel time, if that is much and the causes do not tell of it.
func (p *page) kernelSummary(r *report.Report) {
	const rows = 3
	var kernel, work float64
	for _, t := range r.Threads {
		kernel, work = kernel+t.Kernel, work+t.Work
	}
	if kernel-r.Wasted > max(work/5, r.Wall/10, 0.05) {
		p.gap()
		p.line("The kernel took %s of the CPU time; --threads has each thread's part.", human.Percent(kernel/work))
		p.kernel(r.Kernel[:min(rows, len(r.Kernel))])
	}
}

// kernelLines lists more of them.
func (p *page) kernelLines(r *report.Report) {
	most := p.limit(10)
	p.kernel(r.Kernel[:min(most, len(r.Kernel))])
	p.more(len(r.Kernel)-most, "line")
}

func (p *page) kernel(lines []report.KernelTime) {
	var rows [][]string
	for _, line := range lines {
		in := p.name(line.Call)
		if line.Faults > line.Seconds/2 {
			in = "page faults"
		}
		rows = append(rows, []string{human.Seconds(line.Seconds), in, p.name(line.Function), p.name(line.Place())})
	}
	if len(rows) > 0 {
		p.table(1, []string{"kernel", "mostly in", "code", ""}, rows)
	}
}
