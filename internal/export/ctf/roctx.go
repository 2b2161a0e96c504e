package ctf

import (
	"math"

	"holdup/internal/events"
	"holdup/internal/format"
	"holdup/internal/model"
)

// roctxTrack is the one whose events have the names that AMD's own tracer for LTTng gives them.
const roctxTrack = "roctx"

// writeROCTx writes a recorded event if it is ROCTx's, and reports whether it was.
func (w *writer) writeROCTx(time model.Nanos, e *format.Event) bool {
	isROCTx := func(region uint64) bool { return w.region(model.RegionID(region)).isROCTx }
	switch {
	case e.Kind == format.KindMark && isROCTx(e.Mark().Region):
		w.packet = w.begin(roctxMark, time).and(w.region(model.RegionID(e.Mark().Region)).name)
	case e.Kind == format.KindRangeStart && isROCTx(e.RangeStart().Region):
		w.packet = w.begin(roctxStart, time).and(w.region(model.RegionID(e.RangeStart().Region)).name).u64(e.RangeStart().Range)
	case e.Kind == format.KindRangeStop && w.trace.Names[e.RangeStop().Track] == roctxTrack:
		w.packet = w.begin(roctxStop, time).u64(e.RangeStop().Range)
	case e.Kind == format.KindPop && w.trace.Names[e.Pop().Track] == roctxTrack:
		w.packet = w.begin(roctxPop, time).u32(math.MaxUint32) // A pop with nothing to end has the level -1.
	case e.Kind == format.KindThreadID:
		w.packet = w.begin(roctxThreadID, time).u64(e.ThreadID().TID)
	default:
		return false
	}
	return true
}

func (w *writer) writeROCTxEdge(e *events.Event, r *region) {
	if e.Kind == events.Enter {
		w.packet = w.begin(roctxPush, e.Time).and(r.name).u32(uint32(e.Depth))
	} else {
		w.packet = w.begin(roctxPop, e.Time).u32(uint32(e.Depth))
	}
}
