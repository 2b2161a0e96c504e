// Package events gives a trace's single events in time order, for the exports, the viewer and dump.
//
// The graph has waits and messages, but not the billions of function calls that a trace may hold. So Open reads each
// stream a second time, through package ingest, which nests regions by the report's rules. For each thread, a sequencer
// merges what the stream says with what the graph says, and cuts that to the selection. The result goes to a spool, at a
// few bytes an event. From then on a Player knows what it holds, and can play any threads in any order.
package events

import (
	"cmp"
	"context"
	"slices"

	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/stage"
	"holdup/internal/store"
)

// Selection is a part of a trace. Its zero value is the whole.
type Selection struct {
	// Within includes both of its ends. An End of 0 is the end of the run.
	Within model.Interval
	// Threads are in the order of their ids. Nil is all.
	Threads []*model.Thread
}

// Resolve returns the selection with its time cut to the run, and with just the threads that lived in that time.
func (s Selection) Resolve(trace *model.Trace) Selection {
	if s.Within.End == 0 || s.Within.End > trace.Length {
		s.Within.End = trace.Length
	}
	if s.Threads == nil {
		s.Threads = trace.Threads
	}
	s.Threads = slices.DeleteFunc(append([]*model.Thread{}, s.Threads...), func(thread *model.Thread) bool {
		return thread.End < s.Within.Begin || thread.Begin > s.Within.End
	})
	return s
}

// Options says what to play.
type Options struct {
	Selection
	// Kinds are those wanted. Leaving out waits or messages saves time, and both need a linked index.
	Kinds Kinds
	// WithoutCalls leaves out the enters and leaves of the track Calls, for a reader that shows each call as its wait.
	WithoutCalls bool
	// Raw lists the recorded events that are wanted as such, with the trace's ids in their arguments.
	// Definitions are in Process.Notes instead.
	Raw []format.Kind
	// Paused also plays the raw events that lie in a pause.
	Paused bool
	// Bar advances by the trace's size while Open runs, and by as much again when every event has been played once.
	Bar *progress.Bar
}

// TrackID is a track's place in Player.Tracks.
type TrackID int32

// The tracks that are not annotations.
const (
	Functions TrackID = iota // instrumented and wrapped functions
	Calls                    // the calls of a runtime, such as MPI
)

// Player holds the selected events. Its methods are safe for concurrent use.
type Player struct {
	Trace *model.Trace
	// Within is the selected time, cut to the run.
	Within model.Interval
	// Threads are the selected ones that lived in that time, and Processes are theirs.
	Threads   []*model.Thread
	Processes []*model.Process
	// Tracks has the names of the tracks, such as "functions", "calls", "roctx" and "extrae:1000".
	Tracks []string
	// Contents sums up all threads.
	Contents

	ctx     context.Context
	options Options
	trackOf []TrackID // by RegionID
	// spools are by ThreadID, and nil for a thread that is not selected. Their blocks are in store.
	spools []*spool
	store  *store.Store
	// progressPerEvent is how far one played event advances the bar.
	progressPerEvent float64
}

// spoolBudget is how many bytes of spooled events stay in memory. The rest go to a temporary file.
const spoolBudget = 16 << 20

// Open spools the selected events. The caller must close the player, and may close the index before that.
func Open(ix *index.Index, options Options) (*Player, error) {
	selection := options.Resolve(ix.Trace)
	p := &Player{
		Trace: ix.Trace, Within: selection.Within, Threads: selection.Threads,
		ctx: ix.Context(), options: options, spools: make([]*spool, len(ix.Threads)), store: store.New(spoolBudget),
	}
	for _, thread := range p.Threads {
		p.spools[thread.ID] = &spool{}
		p.Processes = append(p.Processes, thread.Process)
	}
	p.Processes = slices.Clip(slices.Compact(p.Processes))
	p.listTracks()

	err := p.spoolAll(ix)
	if err = cmp.Or(ix.Err(), err); err != nil {
		_ = p.Close()
		return nil, err
	}
	p.sumContents()
	p.progressPerEvent = float64(ix.Size()) / float64(max(1, p.Total()))
	return p, nil
}

// listTracks numbers the tracks of the trace's regions.
func (p *Player) listTracks() {
	p.Tracks = []string{Functions: "functions", Calls: model.CallTrack}
	p.trackOf = make([]TrackID, len(p.Trace.Regions))
	ids := map[model.NameID]TrackID{}
	for id, region := range p.Trace.Regions {
		if ids[region.Track] == 0 {
			ids[region.Track] = TrackID(len(p.Tracks))
			p.Tracks = append(p.Tracks, cmp.Or(p.Trace.Names[region.Track], model.Unknown))
		}
		p.trackOf[id] = ids[region.Track]
	}
}

// ByRank lists the played ranks of each world in order, and then the other processes.
func (p *Player) ByRank() []*model.Process {
	worlds := map[*model.World]int{nil: len(p.Processes)}
	for i, process := range p.Processes {
		if _, known := worlds[process.World]; !known {
			worlds[process.World] = i
		}
	}
	return slices.SortedStableFunc(slices.Values(p.Processes), func(a, b *model.Process) int {
		return cmp.Or(cmp.Compare(worlds[a.World], worlds[b.World]), cmp.Compare(a.Rank, b.Rank))
	})
}

// Of returns the contents of one thread, or nil if it is not played.
func (p *Player) Of(thread model.ThreadID) *Contents {
	if !p.plays(thread) {
		return nil
	}
	return &p.spools[thread].Contents
}

// InstancesOf lists the collectives that a played thread begins.
func (p *Player) InstancesOf(thread model.ThreadID) []Instances { return p.spools[thread].instances }

func (p *Player) plays(thread model.ThreadID) bool {
	return thread != NoThread && p.spools[thread] != nil
}

// ShowsAt reports whether an instant of a thread is played: it is selected, and lies in no gap. Both endpoints of a
// message go by this alone, and so agree on whether the message is whole.
func (p *Player) ShowsAt(thread model.ThreadID, time model.Nanos) bool {
	if !p.plays(thread) || time < p.Within.Begin || time > p.Within.End {
		return false
	}
	gaps := p.Trace.Threads[thread].Gaps
	return len(gaps) == 0 || model.Covered(gaps, model.Interval{Begin: time - 1, End: time + 1}) < 2
}

// Each calls work for every played thread as stage.EachOnWorker does, and returns the first error.
func (p *Player) Each(work func(worker int, thread *model.Thread) error) error {
	return stage.EachOnWorker(p.ctx, len(p.Threads), func(worker, task int) error { return work(worker, p.Threads[task]) })
}

// Close frees the spool. An error means that a disk has failed, so that the events that were played are not to be trusted.
func (p *Player) Close() error { return p.store.Close() }
