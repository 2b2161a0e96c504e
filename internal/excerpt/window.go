package excerpt

import (
	"bytes"
	"math"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/carry"
	"holdup/internal/format/spec"
)

// window is an excerpt that is being made. Its times are the stream's CLOCK_MONOTONIC.
type window struct {
	start, end int64
	// events has each thread's open states, and then its events between start and end.
	events *format.Builder
	// room is how many bytes the events may take before they are packed.
	room  int
	clock *format.Calibration
}

// newWindow takes the size that the packed excerpt may have.
func newWindow(start int64, limit int, clock *format.Calibration) *window {
	// The densest ranks write mostEvents in about 20 ms. More would slow the report down, and hardly improve it.
	const bestRatio, mostEvents = 6, 4 << 20
	return &window{start: start, end: math.MaxInt64, events: &format.Builder{}, room: min(bestRatio*limit, mostEvents), clock: clock}
}

func (w *window) add(thread uint32, event *format.Event) {
	w.events.Add(thread, event)
	if w.events.Size() > w.room {
		w.shorten(0.75)
	}
}

// shorten moves the end back, so that at most a share of the events after the start stay. Threads are read
// one chunk after another, so the end cannot be known before all have been.
func (w *window) shorten(share float64) {
	var times []int64
	w.events.Stream().Events(func(_ uint32, event *format.Event) {
		if now := w.clock.Nanos(event.Ticks); now >= w.start {
			times = append(times, now)
		}
	})
	slices.Sort(times)
	w.end = w.start
	if len(times) > 0 {
		w.end = times[int(share*float64(len(times)))]
	}
	shorter := &format.Builder{}
	w.events.Stream().Events(func(thread uint32, event *format.Event) {
		if w.clock.Nanos(event.Ticks) < w.end {
			shorter.Add(thread, event)
		}
	})
	w.events = shorter
}

// packWithin returns the excerpt as a packed stream, shortened to fit in so many bytes, or nil if nothing is left.
func (w *window) packWithin(limit int, definitions []*format.Event) ([]byte, error) {
	for w.end > w.start {
		var packed bytes.Buffer
		if err := w.events.Stream().Pack(&packed, w.neededOf(definitions)); err != nil {
			return nil, err
		}
		if packed.Len() <= limit {
			return packed.Bytes(), nil
		}
		w.shorten(0.9 * float64(limit) / float64(packed.Len()))
	}
	return nil, nil
}

// neededOf returns those of the stream's definitions that the excerpt needs. It adds a cut at its start and a
// pause at its end, so that readers take only the time between for recorded.
func (w *window) neededOf(all []*format.Event) []*format.Event {
	var ids carry.IDs
	threads := map[uint32]bool{0: true}
	w.events.Stream().Events(func(thread uint32, event *format.Event) {
		threads[thread] = true
		ids.Use(event)
	})
	definitions := slices.DeleteFunc(w.withoutFuture(carry.WithoutHistory(slices.Clone(all), w.start)), func(event *format.Event) bool {
		return !threads[carry.ThreadOf(event)]
	})
	definitions = ids.Needed(definitions, func(event *format.Event) bool {
		isDerivedGroup := event.Kind == format.KindGroup && event.Group().Parent != 0
		return carry.HasID(event.Kind) || event.Kind == format.KindVariable || isDerivedGroup
	})
	return append(withoutUnusedCode(definitions),
		format.Cut{Nanos: uint64(w.start)}.At(0), format.Window{Nanos: uint64(w.end), Paused: spec.PausedByUser}.At(0))
}

// withoutFuture removes what the definitions say of the time after the window, except the next clock pair.
func (w *window) withoutFuture(definitions []*format.Event) []*format.Event {
	nextPair := uint64(math.MaxUint64)
	for _, event := range definitions {
		if event.Kind == format.KindClock && event.Clock().Nanos >= uint64(w.end) {
			nextPair = min(nextPair, event.Clock().Nanos)
		}
	}
	return slices.DeleteFunc(definitions, func(event *format.Event) bool {
		switch event.Kind {
		case format.KindClock:
			return event.Clock().Nanos > nextPair
		case format.KindWindow:
			return event.Window().Nanos >= uint64(w.end)
		}
		return event.Kind == format.KindAlive || event.Kind == format.KindStop || event.Kind == format.KindForget
	})
}

// withoutUnusedCode removes the symbols and modules that no stack lies in. An MPI library loads dozens of
// modules, which would fill a small excerpt.
func withoutUnusedCode(definitions []*format.Event) []*format.Event {
	var pcs []uint64
	for _, event := range definitions {
		if event.Kind == format.KindStack {
			pcs = append(pcs, event.Stack().PCs...)
		}
	}
	slices.Sort(pcs)
	hasPC := func(from, to uint64) bool {
		at, _ := slices.BinarySearch(pcs, from)
		return at < len(pcs) && pcs[at] < to
	}
	return slices.DeleteFunc(definitions, func(event *format.Event) bool {
		switch event.Kind {
		case format.KindSymbol:
			return !hasPC(event.Symbol().PC, event.Symbol().PC+1)
		case format.KindModule:
			return !hasPC(event.Module().Start, event.Module().End)
		}
		return false
	})
}
