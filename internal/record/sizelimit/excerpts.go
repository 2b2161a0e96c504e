package sizelimit

import (
	"cmp"
	"context"
	"slices"
	"time"

	"holdup/internal/excerpt"
	"holdup/internal/format"
	"holdup/internal/record/control"
)

// diskBlock is the unit in which files take room.
const diskBlock = 4 << 10

// keepExcerpts takes the excerpts that start between the last cut and the new one, if the job has ranks with
// other recorders. First it deletes those that the schedule no longer has, so all take a sixteenth of the room.
func (m *monitor) keepExcerpts(ctx context.Context, cut int64) error {
	ranks := excerpt.FindRanks(control.StreamsIn(m.place.StreamDir))
	if !ranks.Partial {
		return nil
	}
	const fewest, usefulBytes = 2, 2 * diskBlock
	room := int(m.size / 16)
	count := min(max(room/usefulBytes, fewest), excerpt.Most)
	if m.excerpts.Bytes == 0 {
		m.excerpts = format.Excerpts{Origin: ranks.Origin, Bytes: room / count / diskBlock * diskBlock}
	}
	starts := excerpt.Schedule(time.Duration(cut-m.excerpts.Origin), count)

	before := m.excerptBytes()
	defer func() { m.freed -= m.excerptBytes() - before }()
	for start, paths := range excerpt.List(m.place.Dir) {
		if slices.Contains(starts, start) {
			continue
		}
		for _, path := range paths {
			_ = m.launch.Keeper.Remove(path) // if it stays, it is still counted
		}
	}
	starts = slices.DeleteFunc(starts, func(start time.Duration) bool { return m.excerpts.Origin+int64(start) < m.cut })
	err := excerpt.Take(ctx, excerpt.Request{Excerpts: m.excerpts, Streams: ranks.Streams, Starts: starts, Dir: m.place.Dir, Resolver: m.launch.Resolver})
	for _, paths := range excerpt.List(m.place.Dir) {
		for _, path := range paths {
			err = cmp.Or(err, m.launch.Keeper.Keep(path))
		}
	}
	return err
}

func (m *monitor) excerptBytes() (bytes int64) {
	for _, paths := range excerpt.List(m.place.Dir) {
		for _, path := range paths {
			bytes += (fileSize(path) + diskBlock - 1) / diskBlock * diskBlock
		}
	}
	return bytes
}
