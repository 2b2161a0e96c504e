// Package sizelimit keeps a trace within a size while it is written.
//
// When half of the room is used, the recorder picks a time, the cut, and folds what came before it into totals.
// Then each stream drops its chunks from before the cut, and keeps only the events that say what was open. The
// totals are replaced first and in one step, and reports go by their cut. So nothing is lost or counted twice
// if holdup dies in between, or stops there because the program has ended. The rest of the room takes what is
// written meanwhile, and the packing at the end.
package sizelimit

import (
	"context"
	"fmt"
	"math/bits"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/record"
	"holdup/internal/record/control"
)

// The sizes that a recorder may have. Those of a large job share DefaultForJob, down to a sixteenth of Default each.
const (
	Least         = 256 << 10
	Default       = 2 << 30
	DefaultForJob = 64 << 30
)

// Limit says how large a trace may get.
type Limit struct {
	// Bytes is for the whole job, or 0 for the default.
	Bytes int64
	// KeepLast drops old events without folding them.
	KeepLast bool
	// Fold analyses the old events, unless KeepLast is set.
	Fold FoldFunc
}

// FoldFunc returns a recorder's totals, extended up to a cut and no larger than so many bytes. It must only
// read, as the recorder does not wait for it once the context has ended.
type FoldFunc func(ctx context.Context, launch *record.Launch, cut int64, bytes int) (format.Totals, error)

// Share is the part of one recorder among a job's ranks.
func (l Limit) Share(ranks int) int64 {
	if l.Bytes == 0 {
		return min(Default, max(DefaultForJob/int64(max(ranks, 1)), Default/16))
	}
	return l.Bytes / int64(max(ranks, 1))
}

// Start has the recorder keep to the limit.
func (l Limit) Start(launch *record.Launch, room *control.Room) error {
	size := l.Share(launch.Ranks)
	if size < Least {
		return fmt.Errorf("--max-size leaves too little for a process: give at least %d KiB", int64(max(launch.Ranks, 1))*Least>>10)
	}
	const smallestChunk, small = 1 << 10, 4 << 20
	if size < small {
		size -= size / 4 // Chunks this small leave no holes, so the files beside the streams need room of their own.
	}
	room.LargestChunk = min(max(uint64(1)<<(bits.Len64(uint64(size))-1)/256, smallestChunk), spec.MaxChunk)
	room.ForgetAfter = uint64(size / 32)
	m := &monitor{limit: l, launch: launch, place: launch, room: room, size: size, foldAt: size / 2, announced: launch.Rank > 0}
	room.PauseAt = 0
	m.publishThresholds()
	launch.Watchers = append(launch.Watchers, m.watch)
	launch.Finishers = append(launch.Finishers, m.finish)
	return nil
}
