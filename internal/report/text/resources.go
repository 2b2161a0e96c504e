package text

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
)

// resources shows a few lines of each part in an overview, and else the parts that were asked for.
func (p *page) resources(r *report.Report, options Options) {
	for _, part := range []struct {
		asked, recorded bool
		flag            string
		show            func(r *report.Report, whole bool)
	}{
		{options.Counters, r.Counters != nil, "--counters LIST", p.counters},
		{options.IO, r.IO != nil, "--io", p.inputOutput},
		{options.Memory, r.Memory != nil, "--memory", p.memory},
	} {
		if part.recorded && (part.asked || !options.detailed(r)) {
			p.gap()
			part.show(r, part.asked)
		} else if part.asked {
			p.gap()
			p.line("This trace has no such data: record with %s.", part.flag)
		}
	}
}

func (p *page) counters(r *report.Report, whole bool) {
	most := p.limit(100)
	all := r.Counters
	names := slices.Sorted(maps.Keys(all.Totals))
	if len(names) == 0 {
		return
	}
	if all.IPC != nil {
		names = append(names, "IPC")
	}
	if !whole {
		cells := countCells(all.Counts, names)
		for i, name := range names {
			cells[i] += " " + name
		}
		p.line("Counters: %s.", strings.Join(cells, ", "))
		return
	}
	threads := all.Threads
	if len(threads) > most {
		largest := func(a, b report.ThreadCounts) int { return cmp.Compare(b.Totals[names[0]], a.Totals[names[0]]) }
		threads = slices.SortedStableFunc(slices.Values(threads), largest)[:most]
	}
	rows := [][]string{append(countCells(all.Counts, names), "all")}
	for _, t := range threads {
		label := threadLabel(r, t.ThreadName)
		if t.Unfinished {
			label += ", incomplete"
		}
		rows = append(rows, append(countCells(t.Counts, names), label))
	}
	p.table(len(names), append(names, "thread"), rows)
	p.more(len(all.Threads)-most, "thread")
}

func countCells(counts report.Counts, names []string) (cells []string) {
	for _, name := range names {
		total, counted := counts.Totals[name]
		switch {
		case name == "IPC" && counts.IPC != nil:
			cells = append(cells, fmt.Sprintf("%.2f", *counts.IPC))
		case !counted:
			cells = append(cells, "-")
		case strings.HasSuffix(name, "-clock"):
			cells = append(cells, human.Seconds(float64(total)/1e9))
		default:
			cells = append(cells, human.Count(int(total)))
		}
	}
	return cells
}
