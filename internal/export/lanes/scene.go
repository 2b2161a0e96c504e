package lanes

import (
	"runtime"
	"sync"
	"sync/atomic"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/model"
)

// FirstFreeID is above any pid or tid that Linux gives out. Replacements for those that occur twice start here.
const FirstFreeID = 1 << 22

// played leaves out the events that add nothing to a message's arrow, or to a collective's instant.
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

// Open spools a job's events, and makes the lanes of its processes and threads.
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
		process := s.add(Lane{Type: Process, Name: p.Label(), PID: claim(p.PID), Order: order, Source: p})
		s.Roots = append(s.Roots, process)
		for order, thread := range p.Threads {
			if player.Of(thread.ID) == nil {
				continue
			}
			tid := process.PID
			if order > 0 {
				tid = claim(thread.TID)
			}
			own := s.add(Lane{Type: Thread, Name: player.Trace.ThreadName(thread), Parent: process, PID: process.PID, TID: tid, Order: order})
			s.Roots = append(s.Roots, own)
			s.rows[thread.ID] = &row{own: own}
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

// PaintByThread paints one thread after another, on all cores. Each core has a canvas, and they are numbered from 0. The
// output starts with what the first canvas has drawn when it is new.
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
