// Package sizelimit keeps a trace within a size while it is written.
//
// When half of the room is used, the recorder picks a time, the cut, and folds what came before it into totals.
// Then each stream drops its chunks from before the cut, and keeps only what says what was open. The totals
// are replaced first and in one step, and reports go by their cut, so nothing is lost or counted twice if
// holdup dies in between. The rest of the room takes what is written meanwhile, and the packing at the end.
package sizelimit

import (
	"context"
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/record"
	"holdup/internal/record/steer"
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

// FoldFunc returns a recorder's totals, extended up to a cut and no larger than so many bytes.
type FoldFunc func(launch *record.Launch, cut int64, bytes int) (format.Totals, error)

// Share is the part of one recorder among a job's ranks.
func (l Limit) Share(ranks int) int64 {
	if l.Bytes == 0 {
		return min(Default, max(DefaultForJob/int64(max(ranks, 1)), Default/16))
	}
	return l.Bytes / int64(max(ranks, 1))
}

type keeper struct {
	launch   *record.Launch
	room     *steer.Room
	size     int64
	keepLast bool
	foldTo   FoldFunc
	// cut is the last one, and freed what the cuts have given back in all.
	cut, freed int64
	// due is how much use leads to the next cut.
	due               int64
	announced, failed bool
}

// Start has the recorder keep to the limit.
func (l Limit) Start(launch *record.Launch, room *steer.Room) error {
	k := &keeper{launch: launch, room: room, size: l.Share(launch.Ranks), keepLast: l.KeepLast, foldTo: l.Fold}
	if k.size < Least {
		return fmt.Errorf("--max-size leaves too little for a process: give at least %d KiB", int64(max(launch.Ranks, 1))*Least>>10)
	}
	const smallestChunk, small = 1 << 10, 4 << 20
	if k.size < small {
		k.size -= k.size / 4 // Chunks this small leave no holes, so the files beside the streams need room of their own.
	}
	room.LargestChunk = min(max(uint64(1)<<(bits.Len64(uint64(k.size))-1)/256, smallestChunk), spec.MaxChunk)
	room.ForgetAfter = uint64(k.size / 32)
	k.due, k.announced = k.size/2, launch.Rank > 0
	k.allow()
	launch.Watchers = append(launch.Watchers, k.watch)
	launch.Finishers = append(launch.Finishers, k.finish)
	return nil
}

func (k *keeper) used() int64 { return int64(atomic.LoadUint64(&k.room.Taken)) - k.freed }

func (k *keeper) pauseAt() int64 { return k.size / 4 * 3 }

func (k *keeper) allow() {
	atomic.StoreUint64(&k.room.StopAt, uint64(max(0, k.freed+k.size/16*15)))
	atomic.StoreUint64(&k.room.PauseAt, uint64(max(0, k.freed+k.pauseAt())))
}

func (k *keeper) watch(ctx context.Context) {
	const fastest = 1 // bytes a nanosecond
	for ctx.Err() == nil {
		rest := min(max(time.Duration((k.due-k.used())/fastest), time.Millisecond), 500*time.Millisecond)
		if k.used() >= k.due {
			start := time.Now()
			if !k.makeRoom(ctx) {
				rest = max(4*time.Since(start), 20*time.Millisecond)
			}
		}
		if k.used() < k.pauseAt() && atomic.SwapUint64(&k.room.Starved, 0) != 0 {
			k.room.Steer(0, spec.PausedForRoom)
		}
		select {
		case <-ctx.Done():
		case <-time.After(rest):
		}
	}
}

// makeRoom reports whether it has got anywhere.
func (k *keeper) makeRoom(ctx context.Context) bool {
	before := k.used()
	freed, err := k.shed(ctx)
	if err != nil && ctx.Err() == nil {
		k.say(&k.failed, "cannot make room in the trace (%v); recording pauses when it is full", err)
	}
	k.freed += freed
	k.allow()
	runtime.GC() // or the peak would depend on where among the folds a collection happens to fall
	// What cannot be dropped, such as the open chunks of many threads, must not lead to cut after cut.
	left := before - freed
	k.due = min(max(k.size/2, left+(k.pauseAt()-left)/2), k.pauseAt())
	return freed > 0
}

func (k *keeper) shed(ctx context.Context) (freed int64, err error) {
	kept := k.size / 16
	if k.keepLast {
		kept = k.size / 3
	}
	streams := survey(k.room.Streams())
	cut := chooseCut(streams, kept)
	if cut > k.cut {
		if !k.keepLast {
			taken, err := pinClocks(ctx, streams, cut)
			if k.freed -= taken; err != nil {
				return 0, err
			}
		}
		if freed, err = k.fold(cut); err != nil {
			return 0, err
		}
		k.cut = cut
	}
	if k.cut == 0 {
		return 0, nil
	}
	dropped, err := dropBefore(ctx, streams, k.cut)
	return freed + dropped, err
}

// fold returns how much smaller the totals have got.
func (k *keeper) fold(cut int64) (freed int64, err error) {
	totals, path := format.Totals{Cut: cut}, filepath.Join(k.launch.Dir, format.TotalsName)
	if k.keepLast {
		k.say(&k.announced, "the trace has reached its --max-size, so its oldest events are dropped from now on")
	} else {
		k.say(&k.announced, "the trace has reached its --max-size, so its oldest events are folded into totals from now on")
		totals, err = k.foldTo(k.launch, cut, int(min(k.size/12, 16<<20)))
	}
	if err != nil {
		return 0, err
	}
	before := fileSize(path)
	err = totals.Write(k.launch.Dir)
	return before - fileSize(path), err
}

// say gives a notice once.
func (k *keeper) say(said *bool, message string, args ...any) {
	if !*said {
		_, _ = fmt.Fprintf(k.launch.Notices, "holdup: "+message+"\n", args...)
	}
	*said = true
}

func (k *keeper) finish([]string) []string {
	k.launch.Dropped = k.cut != 0
	if atomic.LoadUint64(&k.room.Refusals) == 0 {
		return nil
	}
	return []string{"the trace was full while threads or processes started, so some were not recorded to their end: raise --max-size"}
}

func fileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
