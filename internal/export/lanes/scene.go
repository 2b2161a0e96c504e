package lanes

import (
	"runtime"
	"sync"
	"sync/atomic"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/model"
)

// FirstFreeID is above any pid or tid that Linux gives out.
const FirstFreeID = 1 << 22

// Calls are drawn as the waits that they are, and the rest adds nothing to a message's arrow.
var played = events.Everything &^ events.KindsOf(events.SendDone, events.Post, events.CollectiveEnd)

// Scene is a job's events, and the lanes of its processes and threads.
type Scene struct {
	job    *export.Job
	player *events.Player
	// Roots has each process, followed by its threads.
	Roots []*Lane
	rows  []*row // by ThreadID

	arrows atomic.Uint64
	lanes  atomic.Int64
	// curves has the lanes that all of a process's threads share, by curveKey.
	curves sync.Map
}

// Open prepares a job's events.
func Open(job *export.Job) (*Scene, error) {
	player, err := job.Play(events.Options{Kinds: played, WithoutCalls: true, Raw: detailed})
	if err != nil {
		return nil, err
	}
	s := &Scene{job: job, player: player, rows: make([]*row, len(player.Trace.Threads))}
	taken := map[int]bool{}
	claim := func(id int) int {
		if id <= 0 || id >= FirstFreeID || taken[id] {
			id = FirstFreeID + len(taken)
		}
		taken[id] = true
		return id
	}
	for order, p := range player.ByRank() {
		process := s.add(Lane{Sort: Process, Name: p.Label(), PID: claim(p.PID), Order: order, Source: p})
		s.Roots = append(s.Roots, process)
		for order, thread := range p.Threads {
			if player.Of(thread.ID) == nil {
				continue
			}
			tid := process.PID
			if order > 0 {
				tid = claim(thread.TID)
			}
			own := s.add(Lane{Sort: Thread, Name: player.Trace.ThreadName(thread), Parent: process, PID: process.PID, TID: tid, Order: order})
			s.Roots, s.rows[thread.ID] = append(s.Roots, own), &row{own: own}
		}
	}
	return s, nil
}

func (s *Scene) add(lane Lane) *Lane {
	lane.ID = int(s.lanes.Add(1))
	return &lane
}

// Within is the time that the scene covers.
func (s *Scene) Within() model.Interval { return s.player.Within }

// PaintByThread paints threads on all cores, each of which has a canvas with a number from 0.
// What the first canvas starts with is the start of the output.
func (s *Scene) PaintByThread(newCanvas func(number int) Canvas) error {
	painters := make([]*painter, runtime.GOMAXPROCS(0))
	for i := range painters {
		painters[i] = newPainter(s, newCanvas(i))
	}
	if err := painters[0].declareRoots(); err != nil {
		return err
	}
	err := s.player.Each(func(worker int, thread *model.Thread) error {
		return painters[worker].paintAll(s.player.Play(thread))
	})
	for i := 0; err == nil && i < len(painters); i++ {
		err = painters[i].flush()
	}
	return err
}

// PaintByTime paints all threads on one canvas, in time order.
func (s *Scene) PaintByTime(canvas Canvas) error {
	p := newPainter(s, canvas)
	if err := p.declareRoots(); err != nil {
		return err
	}
	if err := p.paintAll(s.player.MergedAhead(s.player.Threads)); err != nil {
		return err
	}
	return p.flush()
}
