package text

import (
	"fmt"

	"holdup/internal/human"
	"holdup/internal/report"
)

func (p *page) markers(r *report.Report, options Options) {
	most := 3
	switch {
	case len(r.UserMessages) == 0, options.detailed(r) && !options.Regions:
		return
	case options.Regions:
		most = p.limit(40)
	}
	var rows [][]string
	for _, row := range r.UserMessages[:min(most, len(r.UserMessages))] {
		var unmatched string
		if row.UnmatchedSends+row.UnmatchedReceives > 0 {
			unmatched = human.Plural(row.UnmatchedSends, "send") + " and " + human.Plural(row.UnmatchedReceives, "receive") + " unmatched"
		}
		rows = append(rows, []string{
			human.Count(row.Messages), human.Count(int(row.Bytes)), human.Seconds(row.Mean), human.Seconds(row.Longest),
			fmt.Sprintf("%d → %d", row.From, row.To), unmatched,
		})
	}
	p.table(4, []string{"user messages", "bytes", "mean", "longest", "tasks", ""}, rows)
	p.more(len(r.UserMessages)-most, "pair")
}
