package assemble

import (
	"math"
	"slices"

	"holdup/internal/ingest"
	"holdup/internal/model"
)

// joinClocks makes one Clock for the processes that share each, with its offset by the time of day.
func (b *Builder) joinClocks() {
	t := b.Trace
	// A process that was killed before it had described its clock takes that of another on its host.
	described := map[string]*ingest.Summary{}
	for _, p := range b.processes {
		if p.summary.ToWall != 0 {
			described[p.Host] = p.summary
		}
	}
	clocks := map[string]*model.Clock{}
	for _, p := range b.processes {
		s := p.summary
		if other := described[p.Host]; other != nil && s.ToWall == 0 && len(p.Threads) == 0 {
			s.ClockID, s.ToWall = other.ClockID, other.ToWall
		}
		clock := clocks[s.ClockID]
		if clock == nil {
			clock = &model.Clock{ID: s.ClockID, Number: len(t.Clocks), Anchor: s.Started, Offset: s.ToWall - b.processes[0].summary.ToWall}
			clocks[s.ClockID] = clock
			t.Clocks = append(t.Clocks, clock)
		}
		clock.Processes = append(clock.Processes, p.Process)
		p.Translation.Clock = clock
	}
	alignByInit(t.Worlds)
}

// alignByInit sets the clocks' offsets so that a world's ranks return from MPI_Init at the same time. They really do so
// more closely than many clusters keep their time of day.
func alignByInit(worlds []*model.World) {
	aligned := map[*model.Clock]bool{}
	isAligned := func(p *model.Process) bool { return aligned[p.Translation.Clock] || p.Translation.Clock.Number == 0 }
	for _, w := range worlds {
		reference := w.Ranks[max(0, slices.IndexFunc(w.Ranks, isAligned))]
		aligned[reference.Translation.Clock] = true
		for _, p := range w.Ranks {
			if !isAligned(p) && p.Session.Begin > 0 && reference.Session.Begin > 0 {
				p.Translation.Clock.Offset = reference.Translation.Clock.At(reference.Session.Begin) - p.Session.Begin
				aligned[p.Translation.Clock] = true
			}
		}
	}
}

// findRecorderClocks gives each recorder the clock of the program that it launched, or else of its first process.
func (b *Builder) findRecorderClocks() {
	sawLaunch := map[*recorder]bool{}
	for _, p := range b.processes {
		r := p.recorder
		if r.clock == nil || p.wasLaunched() && !sawLaunch[r] {
			r.clock = p.Translation.Clock
			sawLaunch[r] = p.wasLaunched()
		}
	}
	b.Trace.RecorderClocks = map[string]*model.Clock{}
	for dir, r := range b.recorders {
		if len(b.processes) == 0 {
			r.clock = &model.Clock{}
		}
		if r.clock != nil {
			b.Trace.RecorderClocks[dir] = r.clock
		}
	}
}

// fixOrigin starts the run when the first recorder launched its program. Each process then lasts from the start of its
// probe to its last event.
func (b *Builder) fixOrigin() {
	b.findRecorderClocks()
	origin := model.Nanos(math.MaxInt64)
	for _, p := range b.processes {
		origin = min(origin, p.Translation.Clock.At(p.summary.Started))
	}
	for _, r := range b.recorders {
		if r.clock != nil && r.Start > 0 {
			origin = min(origin, r.clock.At(model.Nanos(r.Start)))
		}
	}
	b.Trace.ClockOrigin = origin
	for _, r := range b.recorders {
		if r.clock != nil && r.End > 0 {
			r.reaped = max(0, r.clock.At(min(model.Nanos(r.End), model.Forever))-origin)
		}
	}
	for _, p := range b.processes {
		p.Translation.Origin = origin
		p.Translation.Floor = 0
		p.Interval = p.Translation.Interval(model.Interval{Begin: p.summary.Started, End: p.summary.Latest})
	}
}
