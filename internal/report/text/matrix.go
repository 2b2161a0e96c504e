package text

import (
	"fmt"

	"holdup/internal/human"
	"holdup/internal/report"
)

// matrix shows the bytes and the counts of messages, by blocks of ranks if there are many.
func (p *page) matrix(m *report.MPI) {
	const side = 8
	if len(m.Matrix) == 0 {
		p.gap()
		p.line("No rank sent a message to another outside of collectives.")
		return
	}
	block := (m.Size + side*m.MatrixBlock - 1) / (side * m.MatrixBlock) * m.MatrixBlock
	var sums [side][side]report.Volume
	for _, cell := range m.Matrix {
		sum := &sums[cell.From/block][cell.To/block]
		sum.Count, sum.Bytes = sum.Count+cell.Count, sum.Bytes+cell.Bytes
	}
	var labels []string
	for first := 0; first < m.Size; first += block {
		label := fmt.Sprint(first)
		if last := min(first+block, m.Size) - 1; last > first {
			label += fmt.Sprint("-", last)
		}
		labels = append(labels, label)
	}
	show := func(title string, value func(report.Volume) string) {
		heading, rows := []string{title}, make([][]string, len(labels))
		for from, label := range labels {
			heading, rows[from] = append(heading, "to "+label), []string{"from " + label}
			for _, sum := range sums[from][:len(labels)] {
				cell := "·"
				if sum.Count > 0 {
					cell = value(sum)
				}
				rows[from] = append(rows[from], cell)
			}
		}
		p.table(len(heading), heading, rows)
	}
	show("bytes", func(v report.Volume) string { return human.Bytes(uint64(max(0, v.Bytes))) })
	show("messages", func(v report.Volume) string { return human.Count(int(v.Count)) })
}
