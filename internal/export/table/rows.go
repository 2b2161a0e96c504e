package table

import (
	"cmp"
	"runtime"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/model"
)

// rows gathers one worker's rows of a table. They do not move until they are written, so a cell may point into its own row.
type rows[Row any] struct {
	*texts
	job     *export.Job
	pending []Row
	// rank is that of the thread whose events come, if it has one.
	rank *int32
	// end is where the selection ends.
	end model.Nanos
	// open has the begins of regions by their track, and of the other things that last after those.
	open [][]begin
	// wait is the begin of the present wait, and woken its arrow, if it has had one.
	wait  begin
	woken events.Event
}

// add returns a row to fill in.
func (r *rows[Row]) add() *Row {
	r.pending = append(r.pending, *new(Row))
	return &r.pending[len(r.pending)-1]
}

// playedTable is a table whose rows are made from events. All such tables are filled in one pass over the threads.
type playedTable interface {
	// take makes the rows of a batch of one thread's events. No two calls at one time have the same worker.
	take(worker int, batch []events.Event) error
	Close() error
}

// rowMaker is a playedTable in which no event has more than one row.
type rowMaker[Row any] struct {
	source   *source
	makeRows func(*rows[Row], []events.Event)
	encoders *encoders[Row]
	workers  []*rows[Row]
}

// opener returns the function that starts a rowMaker on a file.
func opener[Row any](makeRows func(*rows[Row], []events.Event)) func(*source, file) playedTable {
	return func(s *source, f file) playedTable {
		return &rowMaker[Row]{s, makeRows, newEncoders(sinkOf[Row](f)), make([]*rows[Row], runtime.GOMAXPROCS(0))}
	}
}

func (m *rowMaker[Row]) take(worker int, batch []events.Event) (err error) {
	s := m.source
	if m.workers[worker] == nil {
		m.workers[worker] = &rows[Row]{texts: newTexts(s.Player), job: s.job, end: s.Within.End, pending: newPage[Row]()}
	}
	r := m.workers[worker]
	r.rank = rankOf(s.Trace.Threads[batch[0].Thread].Process)
	m.makeRows(r, batch)
	if len(r.pending) > cap(r.pending)-events.BatchLength {
		r.pending, err = m.encoders.swap(r.pending)
	}
	return err
}

// Close writes the last rows, and ends the table.
func (m *rowMaker[Row]) Close() (err error) {
	for _, r := range m.workers {
		if r != nil && len(r.pending) > 0 && err == nil {
			_, err = m.encoders.swap(r.pending)
		}
	}
	return cmp.Or(m.encoders.Close(), err)
}

// fill plays every thread into some tables.
func (s *source) fill(tables []playedTable) error {
	return s.Each(func(worker int, thread *model.Thread) error {
		for batch := range s.Play(thread) {
			for _, t := range tables {
				if err := t.take(worker, batch); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func rankOf(p *model.Process) *int32 {
	if p.World == nil {
		return nil
	}
	return new(int32(p.Rank))
}

// cell stores a value in one of a row's unexported fields, and returns the pointer that makes an optional cell of it.
func cell[T any](room *T, value T) *T {
	*room = value
	return room
}
