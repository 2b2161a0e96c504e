package sizelimit

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/interrupt"
	"holdup/internal/record"
	"holdup/internal/record/control"
)

// monitor watches how much room a recorder's processes take, and makes more.
type monitor struct {
	limit  Limit
	launch *record.Launch
	// place has the directories of the present cut. They are the launch's, unless the program has deleted those.
	place *record.Launch
	room  *control.Room
	// size is this recorder's share of the limit.
	size int64
	// cut is the last one, or 0.
	cut int64
	// freed is how many bytes all cuts have given back, less those of the files that they wrote.
	freed int64
	// foldAt is the use that leads to the next cut.
	foldAt   int64
	excerpts format.Excerpts
	// announced and failed say which notices have been given.
	announced, failed bool
}

func (m *monitor) used() int64 { return int64(atomic.LoadUint64(&m.room.Taken)) - m.freed }

// pauseAt is the use at which processes pause.
func (m *monitor) pauseAt() int64 { return m.size / 4 * 3 }

// publishThresholds tells the processes how much they may take in all. A cut that keeps many definitions can take
// more room than it frees. That moves the pause back only if the trace would otherwise come close to full.
func (m *monitor) publishThresholds() {
	pause := max(m.freed+m.pauseAt(), min(int64(atomic.LoadUint64(&m.room.PauseAt)), m.freed+m.size/8*7))
	atomic.StoreUint64(&m.room.StopAt, uint64(max(0, m.freed+m.size/16*15)))
	atomic.StoreUint64(&m.room.PauseAt, uint64(max(0, pause)))
}

// watch runs until the program ends, which also cancels a cut in progress.
func (m *monitor) watch(ctx context.Context) {
	const fastest = 1 // bytes a nanosecond
	for ctx.Err() == nil {
		rest := min(max(time.Duration((m.foldAt-m.used())/fastest), time.Millisecond), 500*time.Millisecond)
		if m.used() >= m.foldAt {
			start := time.Now()
			if !m.makeRoom(ctx) {
				rest = max(4*time.Since(start), 20*time.Millisecond)
			}
		}
		if ctx.Err() == nil && m.used() < m.pauseAt() && atomic.SwapUint64(&m.room.Starved, 0) != 0 {
			m.room.SetPaused(0, spec.PausedForRoom)
		}
		select {
		case <-ctx.Done():
		case <-time.After(rest):
		}
	}
}

// makeRoom reports whether it has freed anything.
func (m *monitor) makeRoom(ctx context.Context) bool {
	used, freedBefore := m.used(), m.freed
	if err := m.cutStreams(ctx); err != nil && ctx.Err() == nil {
		m.sayOnce(&m.failed, "cannot make room in the trace (%v); recording pauses when it is full", err)
	}
	m.publishThresholds()
	if ctx.Err() == nil {
		runtime.GC() // or the peak would depend on where among the folds a collection happens to fall
	}
	// What cannot be dropped, such as the open chunks of many threads, must not lead to cut after cut.
	left := used - (m.freed - freedBefore)
	m.foldAt = min(max(m.size/2, left+(m.pauseAt()-left)/2), m.pauseAt())
	return m.freed > freedBefore
}

// locate finds the trace's files and puts back missing ones. It reports whether the program has deleted any since the
// last call.
func (m *monitor) locate() (deleted bool, err error) {
	dir, streamDir := m.launch.Keeper.Dirs()
	restored, err := m.launch.Keeper.RestoreFolds(dir, streamDir)
	deleted = restored > 0 || streamDir != m.place.StreamDir
	m.place = &record.Launch{Dir: dir, StreamDir: streamDir, Resolver: m.launch.Resolver}
	return deleted, err
}

// cutStreams moves the cut forward, and drops what is older.
func (m *monitor) cutStreams(ctx context.Context) error {
	if _, err := m.locate(); err != nil {
		return err
	}
	streams, err := survey(ctx, control.StreamsIn(m.place.StreamDir))
	if err != nil {
		return err
	}
	kept := m.size / 16
	if m.limit.KeepLast {
		kept = m.size / 3
	}
	if cut := chooseCut(streams, kept); cut > m.cut {
		totals, err := m.totalsUntil(ctx, streams, cut)
		if deleted, _ := m.locate(); deleted { // The fold may have missed something. The next one says any error.
			return nil
		}
		if err == nil {
			err = m.store(totals)
		}
		if err != nil {
			return err
		}
		m.cut = cut
	}
	if m.cut == 0 {
		return nil
	}
	freed, err := dropBefore(ctx, streams, m.cut, m.launch.Keeper)
	m.freed += freed
	return err
}

func (m *monitor) totalsUntil(ctx context.Context, streams []*stream, cut int64) (format.Totals, error) {
	if m.limit.KeepLast {
		m.sayOnce(&m.announced, "the trace has reached its --max-size, so its oldest events are dropped from now on")
		return format.Totals{Cut: cut}, nil
	}
	m.sayOnce(&m.announced, "the trace has reached its --max-size, so its oldest events are folded into totals from now on")
	taken, err := pinClocks(ctx, streams, cut, m.launch.Keeper)
	m.freed -= taken
	if err != nil {
		return format.Totals{}, err
	}
	const mostTotals = 16 << 20
	place := m.place // An abandoned fold runs on.
	totals, err := interrupt.Run(ctx, func() (format.Totals, error) {
		return m.limit.Fold(ctx, place, cut, int(min(m.size/12, mostTotals)))
	})
	if err != nil {
		return totals, err
	}
	// Without excerpts, the totals still hold, and the report says what it lacks.
	if err := m.keepExcerpts(ctx, cut); err != nil && ctx.Err() == nil {
		m.sayOnce(&m.failed, "cannot keep samples of the ranks' events (%v), so the report may not say which rank was late", err)
	}
	totals.Excerpts = m.excerpts
	return totals, ctx.Err()
}

func (m *monitor) store(totals format.Totals) error {
	path := filepath.Join(m.place.Dir, format.TotalsName)
	before := fileSize(path)
	err := totals.Write(m.place.Dir)
	m.freed -= fileSize(path) - before
	if err != nil {
		return err
	}
	return m.launch.Keeper.Keep(path)
}

func (m *monitor) sayOnce(said *bool, message string, args ...any) {
	if !*said {
		_, _ = fmt.Fprintf(m.launch.Notices, "holdup: "+message+"\n", args...)
	}
	*said = true
}

func (m *monitor) finish([]string) []string {
	m.launch.Dropped = m.cut != 0
	if atomic.LoadUint64(&m.room.Refusals) == 0 {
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
