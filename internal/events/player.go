// Package events is the one reader of single events: for exports, the viewer and dump.
//
// Open reads each stream once more, through the model, so that regions nest by the report's rules. It joins that with
// the index's waits and messages, cuts it to the selection, and spools a few bytes an event to a nameless file. From
// then on a Player needs none of the index's tables: it knows what it holds, and any thread can be played at any time.
package events

import (
	"cmp"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/store"
)

// Selection is a part of a trace. Its zero value is the whole.
type Selection struct {
	// Within includes both of its ends. An End of 0 is the end of the run.
	Within model.Interval
	// Threads are in the order of their ids. Nil is all.
	Threads []*model.Thread
}

// Options says what to play.
type Options struct {
	Selection
	// Kinds are those wanted. Leaving out waits or messages saves time, and both need a linked index.
	Kinds Kinds
	// Raw lists the recorded events that are wanted as such, with the trace's ids in their arguments.
	// Definitions are in Process.Notes instead.
	Raw []format.Kind
	// Paused also plays the raw events that lie in a pause.
	Paused bool
	// Bar gets the trace's size while Open runs, and once more as each event is played once.
	Bar *progress.Bar
}

// TrackID is a track's place in Player.Tracks.
type TrackID int32

// The tracks that are not annotations.
const (
	Functions TrackID = iota // instrumented and wrapped
	Calls                    // of a runtime, such as MPI
)

// Player holds the selected events. Its methods are safe for concurrent use.
type Player struct {
	Trace *model.Trace
	// Within is the selected time, cut to the run.
	Within model.Interval
	// Threads are those selected that lived in it, and Processes theirs.
	Threads   []*model.Thread
	Processes []*model.Process
	// Tracks has the names of tracks, such as "functions", "calls", "roctx" and "extrae:1000".
	Tracks []string
	// Contents sums up all threads.
	Contents

	graph   *graph.Graph
	options Options
	trackOf []TrackID // by RegionID
	reels   []*reel   // by ThreadID
	store   *store.Store
	// share is how much of the bar one event stands for.
	share float64
}

// spoolBudget is how many bytes of events stay in memory, and planBudget the same for messages and ranges.
const spoolBudget, planBudget = 16 << 20, 8 << 20

// Open prepares the events.
func Open(ix *index.Index, options Options) (*Player, error) {
	p := &Player{Trace: ix.Trace, graph: ix.Graph, options: options, store: store.New(spoolBudget), reels: make([]*reel, len(ix.Threads))}
	options.Selection = options.Resolve(ix.Trace)
	p.Within, p.Threads = options.Within, options.Threads
	for _, thread := range p.Threads {
		if p.reels[thread.ID] = (&reel{}); len(p.Processes) == 0 || p.Processes[len(p.Processes)-1] != thread.Process {
			p.Processes = append(p.Processes, thread.Process)
		}
	}
	p.listTracks()
	plans := newPlans(p)
	plans.addMessages(ix)
	if err := cmp.Or(p.record(ix.Context(), plans), plans.store.Close(), ix.Err()); err != nil {
		_ = p.Close()
		return nil, err
	}
	p.sumContents()
	p.share = float64(ix.Size()) / float64(max(1, p.Total()))
	return p, nil
}

// Resolve cuts the time to the run, and lists the selected threads that lived in it.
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

func (p *Player) listTracks() {
	p.Tracks, p.trackOf = []string{Functions: "functions", Calls: model.CallTrack}, make([]TrackID, len(p.Trace.Regions))
	ids := map[model.NameID]TrackID{}
	for id, region := range p.Trace.Regions {
		if ids[region.Track] == 0 {
			ids[region.Track], p.Tracks = TrackID(len(p.Tracks)), append(p.Tracks, cmp.Or(p.Trace.Names[region.Track], model.Unknown))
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

// Of returns what a thread has, or nil if it is not played.
func (p *Player) Of(thread model.ThreadID) *Contents {
	if !p.plays(thread) {
		return nil
	}
	return &p.reels[thread].Contents
}

// RoundsOf lists the collectives that a played thread begins.
func (p *Player) RoundsOf(thread model.ThreadID) []Rounds { return p.reels[thread].rounds }

func (p *Player) plays(thread model.ThreadID) bool {
	return thread != NoThread && p.reels[thread] != nil
}

// Each calls work for every thread, on all cores, and returns the first error. No two calls at one time have
// the same worker, which counts from 0 up to runtime.GOMAXPROCS.
func (p *Player) Each(work func(worker int, thread *model.Thread) error) error {
	return inParallel(p.Threads, work)
}

func inParallel[T any](items []T, work func(worker int, item T) error) error {
	var group errgroup.Group
	var taken atomic.Int64
	for worker := range min(runtime.GOMAXPROCS(0), len(items)) {
		group.Go(func() error {
			for next := taken.Add(1); next <= int64(len(items)); next = taken.Add(1) {
				if err := work(worker, items[next-1]); err != nil {
					taken.Store(int64(len(items)))
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// Close frees the spool. An error means that events were played wrongly.
func (p *Player) Close() error { return p.store.Close() }
