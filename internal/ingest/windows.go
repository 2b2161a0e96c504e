package ingest

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// windows holds a stream's window definitions, each of which pauses or resumes recording. They are kept by thread
// number, where 0 is the whole process.
type windows map[uint64][]format.Window

func (r *reader) addWindow(window format.Window) {
	if r.windows == nil {
		r.windows = windows{}
	}
	r.windows[window.Thread] = append(r.windows[window.Thread], window)
}

// boundedTime turns a definition's nanoseconds into a time that is safe to add.
func boundedTime(nanos uint64) model.Nanos { return model.Nanos(min(nanos, uint64(model.Forever))) }

// pauses returns the intervals in which counts accepts a thread's reasons to be paused.
func (w windows) pauses(thread uint64, counts func(reasons uint64) bool) (pauses []model.Interval) {
	changes := w[thread]
	slices.SortStableFunc(changes, func(a, b format.Window) int { return cmp.Compare(a.Nanos, b.Nanos) })
	for _, change := range changes {
		time := min(boundedTime(change.Nanos), model.Forever-1)
		open := len(pauses) > 0 && pauses[len(pauses)-1].End == model.Forever
		if counts(change.Paused) && !open {
			pauses = append(pauses, model.Interval{Begin: time, End: model.Forever})
		} else if !counts(change.Paused) && open {
			pauses[len(pauses)-1].End = time
		}
	}
	return pauses
}

func anyReason(reasons uint64) bool { return reasons != 0 }

// findPauses finds the pauses of the whole process. The time before the cut counts as one.
func (r *reader) findPauses() {
	r.Pauses = model.Union(append(r.windows.pauses(0, anyReason), model.Interval{End: r.Cut}))
	r.Starved = r.windows.pauses(0, func(reasons uint64) bool { return reasons == spec.PausedForRoom })
	r.Usage.Part.Begin = r.Cut
	r.Usage.Counted = r.Cut
}

// pauseStateAt returns the pause state of a thread that starts now.
func (r *reader) pauseStateAt(number uint32, now model.Nanos) (state PauseState) {
	pauses := model.EndingAfter(r.Pauses, now)
	if own := r.windows.pauses(uint64(number), anyReason); len(own) > 0 {
		pauses = model.EndingAfter(model.Union(append(own, pauses...)), now)
	}
	for _, pause := range pauses {
		state.PauseEdges = append(state.PauseEdges, pause.Begin, pause.End)
	}
	if len(state.PauseEdges) > 0 && state.PauseEdges[0] <= now {
		state.PauseEdges = state.PauseEdges[1:]
		state.Paused = true
		state.PausedSince = now
	}
	return state
}
