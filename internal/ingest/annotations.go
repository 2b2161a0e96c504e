package ingest

import (
	"holdup/internal/format"
	"holdup/internal/model"
)

// applyRegion takes an event if it is about regions, and reports whether it did.
func (t *Thread) applyRegion(e *format.Event) bool {
	r := t.reader
	switch e.Kind {
	case format.KindInside:
		t.openVisit(&t.Functions, r.rowOf(e.Inside().Region), model.AsFunction, found)
	case format.KindBrief:
	case format.KindPush:
		t.push(r.rowOf(e.Push().Region), e.Push().Level, called, 0)
	case format.KindPushAgain:
		again := e.PushAgain()
		t.push(r.rowOf(again.Region), again.Level, resumed, boundedTime(again.Earlier))
	case format.KindPop:
		if pop := e.Pop(); pop.Unmatched == 0 {
			t.pop(r.NameOf(pop.Track), pop.Level, returned)
		} else if !t.Uncounted {
			t.usage.addUnmatched(r.NameOf(pop.Track), model.Unmatched{Pops: 1})
		}
	case format.KindSetAside:
		t.pop(r.NameOf(e.SetAside().Track), e.SetAside().Level, setAside)
	case format.KindRangeStart:
		t.startRange(r.rowOf(e.RangeStart().Region), e.RangeStart().Range)
	case format.KindRangeStop:
		t.stopRange(r.NameOf(e.RangeStop().Track), e.RangeStop().Range)
	case format.KindMark:
		t.mark(r.rowOf(e.Mark().Region))
	case format.KindValue:
		if !t.Uncounted {
			t.usage.addValue(r.rowOf(e.Value().Region), e.Value().Value, t.Now)
		}
	case format.KindReading:
		t.Readings.Add(r.NameOf(e.Reading().Counter), e.Reading().Delta)
		t.ReadAt = t.Now + 1
		t.addNote(e, 0) // so that an analysis can sum the thread's counters over a part of the run
	default:
		return false
	}
	return true
}

func (t *Thread) mark(region model.RegionID) {
	if t.Uncounted {
		return
	}
	total := &t.usage.Regions[region]
	total.Form = max(total.Form, model.AsMark)
	total.Calls++
	total.Marks++
}

// findTrack returns the place in Tracks of a track's stack, or -1.
func (t *Thread) findTrack(name model.NameID) int {
	for i := range t.Tracks {
		if t.Tracks[i].Track == name {
			return i
		}
	}
	return -1
}

// push opens an annotation on its track.
func (t *Thread) push(region model.RegionID, level uint64, how opening, earlier model.Nanos) {
	track := t.reader.tables.Regions[region].Track
	at := t.findTrack(track)
	if at < 0 {
		if len(t.Tracks) == maxTracks {
			return
		}
		at = len(t.Tracks)
		t.Tracks = append(t.Tracks, RegionStack{Track: track})
	}
	if v := t.openVisit(&t.Tracks[at], region, model.AsAnnotation, how); v != nil {
		v.Level = int32(level)
		v.Earlier = earlier
		t.lastTrack = at
	}
}

// pop closes a track's innermost annotation. If events may be missing, it uses the levels to find the matching push.
// Otherwise it ignores them, since a library need not count levels from 0, or at all.
func (t *Thread) pop(track model.NameID, level uint64, how closing) {
	at := t.findTrack(track)
	if at < 0 {
		return
	}
	stack := &t.Tracks[at]
	if depth := len(stack.Visits); depth > 0 && stack.Excess == 0 && (t.Paused || len(t.Gaps) > 0) {
		if stack.Visits[depth-1].Level < int32(level) {
			return // its push is missing
		}
		for ; depth > 1 && stack.Visits[depth-1].Level > int32(level) && stack.Visits[depth-2].Level >= int32(level); depth-- {
			t.closeVisit(stack, unseen)
		}
	}
	t.closeVisit(stack, how)
}
