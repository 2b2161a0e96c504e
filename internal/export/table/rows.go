package table

import (
	"cmp"
	"runtime"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/model"
)

// rows gathers one core's rows. They do not move until they are written, so a cell may point into its own row.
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

// writePlayed makes a table in which no event has more than one row.
func writePlayed[Row any](s *source, f file, kinds events.Kinds, take func(*rows[Row], []events.Event)) error {
	if !s.HasAny(kinds) {
		return writeAll[Row](f, nil)
	}
	out, cores := newRelay(sinkOf[Row](f)), make([]*rows[Row], runtime.GOMAXPROCS(0))
	err := s.Each(func(core int, thread *model.Thread) (err error) {
		if !s.Of(thread.ID).HasAny(kinds) {
			return nil
		}
		if cores[core] == nil {
			cores[core] = &rows[Row]{texts: newTexts(s.Player), job: s.job, end: s.Within.End, pending: newPage[Row]()}
		}
		r := cores[core]
		r.rank = rankOf(thread.Process)
		for batch := range s.Play(thread) {
			if take(r, batch); len(r.pending) > cap(r.pending)-events.BatchLength {
				if r.pending, err = out.swap(r.pending); err != nil {
					return err
				}
			}
		}
		return nil
	})
	for _, r := range cores {
		if r != nil && err == nil {
			_, err = out.swap(r.pending)
		}
	}
	return cmp.Or(out.Close(), err)
}

func rankOf(p *model.Process) *int32 {
	if p.World == nil {
		return nil
	}
	return new(int32(p.Rank))
}

// cell stores a value in a row's spare room.
func cell[T any](room *T, value T) *T {
	*room = value
	return room
}
