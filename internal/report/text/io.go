package text

import (
	"holdup/internal/human"
	"holdup/internal/report"
)

func (p *page) inputOutput(r *report.Report, whole bool) {
	io, files, lines, tiny := r.IO, 3, 0, 1
	if whole {
		files, lines, tiny = p.limit(20), p.limit(20), 5
	}
	p.styled(p.strong, "I/O read %s and wrote %s, in %s that took %s.", human.Bytes(io.Read), human.Bytes(io.Written),
		human.Plural(io.Calls, "call"), human.Seconds(io.Seconds))
	var rows [][]string
	for _, file := range io.Files[:min(files, len(io.Files))] {
		rows = append(rows, trafficCells(file.Traffic, p.name(file.Path)))
	}
	p.traffic(rows, "file")
	if whole {
		p.more(len(io.Files)-files, "file")
	}
	rows = nil
	for _, line := range io.Code[:min(lines, len(io.Code))] {
		rows = append(rows, trafficCells(line.Traffic, p.name(line.Function), p.name(line.Place())))
	}
	p.traffic(rows, "code", "")
	if whole {
		p.more(len(io.Code)-lines, "line")
	}
	p.gap()
	for _, calls := range io.Tiny[:min(tiny, len(io.Tiny))] {
		p.line("%v made %s of about %s on %s, which took %s: use a buffer.", calls.Code, human.Plural(calls.Calls, calls.Operation),
			human.Bytes(calls.Bytes/uint64(calls.Calls)), p.name(calls.Path), human.Seconds(calls.Seconds))
	}
	if whole {
		p.styled(p.faint, "The kernel counted a further %s read and %s written. Mapped files and io_uring are in neither count.",
			human.Bytes(io.UnseenRead), human.Bytes(io.UnseenWritten))
	}
}

func (p *page) traffic(rows [][]string, labels ...string) {
	numbers := []string{"time", "read", "reads", "written", "writes", "others"}
	if len(rows) > 0 {
		p.table(len(numbers), append(numbers, labels...), rows)
	}
}

func trafficCells(t report.Traffic, labels ...string) []string {
	return append([]string{
		human.Seconds(t.Seconds), human.Bytes(t.Read), human.Count(t.Reads), human.Bytes(t.Written), human.Count(t.Writes),
		human.Count(t.Calls - t.Reads - t.Writes),
	}, labels...)
}
