package otf2

import (
	"slices"

	"holdup/internal/events"
	"holdup/internal/model"
)

// Waits and gaps, and teams, each nest by themselves, so they are treated as two more tracks.
const (
	waitTrack events.TrackID = -1 - iota
	teamTrack
)

type frame struct {
	region uint64
	track  events.TrackID
}

// callStack lays tracks that nest independently onto a location's one stack. When a region ends under others, those
// are left with it and entered again, so each keeps its time. They are entered only once something needs them: at the
// end of a thread or a selection, all tracks end at once and in any order.
type callStack struct {
	eventFile
	// next goes with the next leave, if that comes before any enter.
	next   attributes
	frames []frame
	// entered counts the frames that are open in the file. The others were left at the time suspended.
	entered   int
	suspended model.Nanos
	// split says that some region was entered again.
	split bool
}

// edge writes an enter or a leave, with the attributes that wait for it.
func (s *callStack) edge(time model.Nanos, code byte, region uint64) {
	s.chunk = append(s.next.take(s.at(time)), code).number(region)
}

// advance enters the suspended regions again if time has passed since they were left. It must come before each event.
func (s *callStack) advance(time model.Nanos) {
	if s.entered < len(s.frames) && time > s.suspended {
		s.resume()
	}
}

func (s *callStack) resume() {
	for _, f := range s.frames[s.entered:] {
		s.next.clear()
		s.next.add(resumedAttribute, 1)
		s.edge(s.suspended, recordEnter, f.region)
	}
	s.entered = len(s.frames)
	s.split = true
}

func (s *callStack) enter(time model.Nanos, track events.TrackID, region uint64) {
	if s.entered < len(s.frames) {
		s.resume()
	}
	s.frames = append(s.frames, frame{region, track})
	s.entered++
	s.next.clear()
	s.short(time, recordEnter, region)
}

// leave ends the innermost region of a track.
func (s *callStack) leave(time model.Nanos, track events.TrackID) {
	at := len(s.frames) - 1
	if top := &s.frames[at]; top.track == track && s.entered > at && s.next.count == 0 {
		s.frames = s.frames[:at]
		s.entered = at
		s.short(time, recordLeave, top.region)
		return
	}
	for s.frames[at].track != track {
		at--
	}
	for ; s.entered > at; s.entered-- {
		s.edge(time, recordLeave, s.frames[s.entered-1].region)
	}
	s.frames = slices.Delete(s.frames, at, at+1)
	s.suspended = time
}
