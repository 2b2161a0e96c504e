package table

import (
	"cmp"
	"slices"
	"strings"

	"holdup/internal/export"
)

type blameRow struct {
	Function string  `parquet:"function,dict"`
	Module   string  `parquet:"module,dict"`
	File     string  `parquet:"file,dict"`
	Line     int32   `parquet:"line"`
	Kind     string  `parquet:"kind,dict"`
	Lost     float64 `parquet:"lost_seconds"`
	Wait     float64 `parquet:"wait_seconds"`
	Stack    string  `parquet:"stack"`
}

func writeBlame(s *source, f file) error {
	var rows []blameRow
	trace := s.job.Index.Trace
	for _, sum := range s.job.ByStack() {
		if sum.Lost == 0 && sum.Caused == 0 {
			continue
		}
		var functions []string
		for frame := range trace.Stacks.Frames(sum.Stack) {
			functions = append(functions, frame.Function)
		}
		slices.Reverse(functions)
		site := siteOf(trace, sum.Stack)
		rows = append(rows, blameRow{
			site.Function, site.Module, site.File, int32(site.Line), sum.Kind.String(), sum.Lost, sum.Caused, export.Plain(strings.Join(functions, " > ")),
		})
	}
	slices.SortStableFunc(rows, func(a, b blameRow) int { return cmp.Or(cmp.Compare(b.Lost, a.Lost), cmp.Compare(b.Wait, a.Wait)) })
	return writeAll(f, rows)
}

type threadRow struct {
	Thread  int32  `parquet:"thread"`
	Rank    *int32 `parquet:"rank"`
	Host    string `parquet:"host,dict"`
	PID     int64  `parquet:"pid"`
	TID     int64  `parquet:"tid"`
	Number  int32  `parquet:"number"`
	Program string `parquet:"program,dict"`
	Name    string `parquet:"name,dict"`
	Start   int64  `parquet:"start_ns"`
	Length  int64  `parquet:"duration_ns"`
}

func writeThreads(s *source, f file) error {
	var rows []threadRow
	for _, thread := range s.job.Threads {
		p, life := thread.Process, thread.Within(s.job.Within)
		rows = append(rows, threadRow{
			int32(thread.ID), rankOf(p), export.Plain(p.Host), int64(p.PID), int64(thread.TID), int32(thread.Number),
			export.Plain(p.Name()), export.Plain(s.job.Index.ThreadName(thread)), int64(life.Begin), int64(life.Length()),
		})
	}
	return writeAll(f, rows)
}
