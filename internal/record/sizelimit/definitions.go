package sizelimit

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// definitions finds those of a stream that are still needed.
//
// The probe may use any id that it remembers. But now and then it forgets them all, and what it defined before
// that is needed only if something that stays refers to it.
type definitions struct {
	// movable are those in the kept file and in the pieces, which are sealed.
	movable []*format.Event
	pieces  []format.Piece
	clock   format.Calibration
	// cut is the stream's present one, and next the new one.
	cut, next int64
	started   uint64
	// horizon is when the probe forgot, the last time but one, or 0.
	horizon uint64
	// settled is when it first did. It keeps the ids of some names from its start for good.
	settled uint64
	used    map[uint64]bool
	// tracks has each region's, addresses each object's, handles each thread's and texts each name's.
	tracks, addresses map[uint64]uint64
	handles           map[uint32]uint64
	texts             map[uint64]string
}

func readDefinitions(file *format.Stream, cut, opened int64) *definitions {
	d := &definitions{
		next: cut, used: map[uint64]bool{}, tracks: map[uint64]uint64{}, addresses: map[uint64]uint64{},
		handles: map[uint32]uint64{}, texts: map[uint64]string{},
	}
	var forgets []uint64
	file.Definitions(func(event *format.Event) {
		switch event.Kind {
		case format.KindClock:
			d.clock.Add(event)
		case format.KindProcess:
			d.started = event.Ticks
		case format.KindCut:
			d.cut = int64(event.Cut().Nanos)
		case format.KindForget:
			forgets = append(forgets, event.Ticks)
		case format.KindRegion:
			d.tracks[event.Numbers[0]] = event.Numbers[1]
		case format.KindName:
			d.texts[event.Name().ID] = event.Name().Text
		case format.KindObject:
			d.addresses[event.Object().ID] = event.Object().Address
		case format.KindThread:
			d.handles[uint32(event.Thread().ID)] = event.Thread().Handle
		}
	})
	d.clock.Prepare()
	// A thread may have looked an id up just before, and been preempted since.
	const grace = 20e6
	forgets = slices.DeleteFunc(forgets, func(ticks uint64) bool { return d.clock.Nanos(ticks) > opened-grace })
	if slices.Sort(forgets); len(forgets) > 1 {
		d.settled, d.horizon = forgets[0], forgets[len(forgets)-2]
	}
	move := func(event *format.Event) { d.movable = append(d.movable, clone(event)) }
	file.Kept(func(thread uint32, event *format.Event) {
		if thread == 0 {
			move(event)
		}
	})
	for _, piece := range file.Pieces(spec.RoleDefinitions) {
		if piece.Sealed == 0 {
			file.Decode(piece, d.use)
		} else if count := len(d.movable); file.Decode(piece, move) {
			d.pieces = append(d.pieces, piece)
		} else {
			d.movable = d.movable[:count] // It stays, so that readers see the damage.
		}
	}
	return d
}

func (d *definitions) began(before int64) bool {
	return d.started != 0 && d.clock.Nanos(d.started) < before
}

func (d *definitions) textOf(name uint64) string    { return d.texts[name] }
func (d *definitions) trackOf(region uint64) string { return d.texts[d.tracks[region]] }

// use notes the ids in an event that stays.
func (d *definitions) use(event *format.Event) {
	for i, arg := range spec.Events[event.Kind].Args {
		if slices.Contains([]spec.Type{spec.Stack, spec.Object, spec.Name, spec.Region}, arg.Type) && !d.used[event.Numbers[i]] {
			d.used[event.Numbers[i]] = true
		}
	}
}

// noteRecent spares the ids that the probe went on using after it should have forgotten them.
func (d *definitions) noteRecent(event *format.Event) {
	if d.horizon != 0 && event.Ticks > d.horizon {
		d.use(event)
	}
}

func hasID(kind format.Kind) bool {
	return kind == format.KindStack || kind == format.KindObject || kind == format.KindName || kind == format.KindRegion
}

func (d *definitions) remains(gone map[uint32]bool) []*format.Event {
	slices.SortStableFunc(d.movable, func(a, b *format.Event) int { return cmp.Compare(a.Ticks, b.Ticks) })
	events := slices.DeleteFunc(d.withoutHistory(), func(event *format.Event) bool {
		at := slices.IndexFunc(spec.Events[event.Kind].Args, func(arg spec.Arg) bool {
			return arg.Name == "thread" || event.Kind == format.KindThread && arg.Name == "id"
		})
		return at >= 0 && gone[uint32(event.Numbers[at])]
	})
	forgotten := map[uint64]*format.Event{}
	for _, event := range events {
		if hasID(event.Kind) && event.Ticks < d.horizon && (event.Kind != format.KindName || event.Ticks > d.settled) {
			forgotten[event.Numbers[0]] = event
		} else {
			d.use(event)
		}
	}
	for found := true; found; {
		found = false
		for id, event := range forgotten {
			if d.used[id] {
				d.use(event)
				delete(forgotten, id)
				found = true
			}
		}
	}
	events = slices.DeleteFunc(events, func(event *format.Event) bool { return hasID(event.Kind) && forgotten[event.Numbers[0]] != nil })
	return slices.Insert(events, 0, format.Cut{Nanos: uint64(d.next)}.At(0))
}

// withoutHistory leaves of the clock pairs and pauses before the cut only the last, and the first pair.
func (d *definitions) withoutHistory() []*format.Event {
	var firstPair, lastPair *format.Event
	lastWindows := map[uint64]*format.Event{}
	isPast := func(event *format.Event) bool { return int64(event.Numbers[0]) < d.next }
	for _, event := range d.movable {
		if event.Kind == format.KindClock && isPast(event) {
			firstPair, lastPair = cmp.Or(firstPair, event), event
		} else if event.Kind == format.KindWindow && isPast(event) {
			if last := lastWindows[event.Window().Thread]; last == nil || last.Window().Nanos < event.Window().Nanos {
				lastWindows[event.Window().Thread] = event
			}
		}
	}
	return slices.DeleteFunc(d.movable, func(event *format.Event) bool {
		switch event.Kind {
		case format.KindClock:
			return isPast(event) && event != firstPair && event != lastPair
		case format.KindWindow:
			return isPast(event) && event != lastWindows[event.Window().Thread]
		case format.KindForget:
			return event.Ticks < d.horizon && event.Ticks != d.settled
		}
		return event.Kind == format.KindCut
	})
}
