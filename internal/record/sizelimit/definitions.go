package sizelimit

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/carry"
	"holdup/internal/format/spec"
)

// definitions collects the garbage among a stream's definitions.
//
// The probe may use any id that it remembers. But now and then it forgets them all, and what it defined before
// that is needed only if something that stays refers to it.
type definitions struct {
	tables *carry.Tables
	clock  format.Calibration
	// movable are the definitions in the kept file and in pieces, which are the sealed chunks of definitions.
	movable []*format.Event
	pieces  []format.Piece
	// lastCut is the stream's present cut, and nextCut the one being made.
	lastCut, nextCut int64
	// started is when the process did, in ticks.
	started uint64
	// horizon is the probe's last forget but one, or 0. Only definitions from before it can go.
	horizon uint64
	// firstForget is its first. It never forgets some of the names that it defines at its start.
	firstForget uint64
	used        carry.IDs
}

// readDefinitions takes the time at which the stream was opened.
func readDefinitions(file *format.Stream, cut, opened int64) *definitions {
	d := &definitions{tables: carry.NewTables(), nextCut: cut}
	var forgets []uint64
	file.Definitions(func(event *format.Event) {
		d.tables.Add(event)
		switch event.Kind {
		case format.KindClock:
			d.clock.Add(event)
		case format.KindProcess:
			d.started = event.Ticks
		case format.KindCut:
			d.lastCut = int64(event.Cut().Nanos)
		case format.KindForget:
			forgets = append(forgets, event.Ticks)
		}
	})
	d.clock.Prepare()
	// A thread may have looked an id up just before a forget, and been preempted since.
	const grace = 20e6
	forgets = slices.DeleteFunc(forgets, func(ticks uint64) bool { return d.clock.Nanos(ticks) > opened-grace })
	slices.Sort(forgets)
	if len(forgets) > 1 {
		d.firstForget, d.horizon = forgets[0], forgets[len(forgets)-2]
	}
	move := func(event *format.Event) { d.movable = append(d.movable, event.Clone()) }
	file.Kept(func(thread uint32, event *format.Event) {
		if thread == 0 {
			move(event)
		}
	})
	for _, piece := range file.Pieces(spec.RoleDefinitions) {
		count := len(d.movable)
		switch {
		case piece.Sealed == 0:
			file.Decode(piece, d.used.Use)
		case file.Decode(piece, move):
			d.pieces = append(d.pieces, piece)
		default:
			d.movable = d.movable[:count] // The chunk stays, so that readers see its damage.
		}
	}
	return d
}

// needCutting reports whether the process is older than the cut, and there is something new to drop.
func (d *definitions) needCutting() bool {
	isOlder := d.started != 0 && d.clock.Nanos(d.started) < d.nextCut
	return isOlder && (d.lastCut != d.nextCut || len(d.pieces) > 0 || d.horizon != 0)
}

// useIfRecent takes a dropped event. If it is from after the horizon, the probe may still remember its ids.
func (d *definitions) useIfRecent(event *format.Event) {
	if event.Ticks > d.horizon {
		d.used.Use(event)
	}
}

// remains returns the movable definitions that stay, after the new cut's own. Those of the gone threads do not.
func (d *definitions) remains(gone map[uint32]bool) []*format.Event {
	slices.SortStableFunc(d.movable, func(a, b *format.Event) int { return cmp.Compare(a.Ticks, b.Ticks) })
	events := slices.DeleteFunc(d.withoutHistory(), func(event *format.Event) bool { return gone[carry.ThreadOf(event)] })
	isForgotten := func(event *format.Event) bool {
		return carry.HasID(event.Kind) && event.Ticks < d.horizon && (event.Kind != format.KindName || event.Ticks > d.firstForget)
	}
	return slices.Insert(d.used.Needed(events, isForgotten), 0, format.Cut{Nanos: uint64(d.nextCut)}.At(0))
}

// withoutHistory returns the movable definitions without the earlier cut, and those that no longer matter after
// the new one.
func (d *definitions) withoutHistory() []*format.Event {
	return slices.DeleteFunc(carry.WithoutHistory(d.movable, d.nextCut), func(event *format.Event) bool {
		return event.Kind == format.KindForget && event.Ticks < d.horizon && event.Ticks != d.firstForget
	})
}
