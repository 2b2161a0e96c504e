package model

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
)

// sharedPlace is how processes agree on an object in shared memory.
type sharedPlace struct {
	FilePlace
	host string
}

// Add takes in the digest of one of the trace's streams, and returns its process. The
// sinks are those of its threads, in order. Add them in the order of Streams.
func (t *Trace) Add(stream string, d *Digest, sinks []Sink) *Process {
	p := &Process{ProcessFacts: d.ProcessFacts, Stream: stream, digest: d, recorder: t.recorderOf(filepath.Dir(stream))}
	p.Translation.floor = unsettled
	t.merge(&d.Tables, &p.Translation)
	t.addObjects(p)
	d.Tables, d.Objects = Tables{}, nil
	for i, thread := range d.Threads {
		thread.sink, thread.usage = sinks[i], &d.Usage
		p.Threads = append(p.Threads, &Thread{ThreadFacts: thread.ThreadFacts, Process: p})
	}
	t.Processes = append(t.Processes, p)
	return p
}

func (t *Trace) addObjects(p *Process) {
	d := p.digest
	p.Translation.objects = make([]ObjectID, len(d.Objects))
	for i := 1; i < len(d.Objects)-len(d.Groups); i++ {
		object := &d.Objects[i]
		place, shared := sharedPlace{object.Place, p.Host}, object.Place.Device != 0
		id := t.shared[place]
		if id == 0 {
			id = ObjectID(len(t.Objects))
			t.Objects = append(t.Objects, Object{Process: p, Address: object.Address, Shared: shared, bit: object.lockBit()})
		}
		if shared {
			t.shared[place] = id
		}
		p.Translation.objects[i], t.Objects[id].Variable = id, cmp.Or(object.Variable, t.Objects[id].Variable)
	}
}

// Assemble finds the worlds, groups and clocks, once all digests are in.
func (t *Trace) Assemble() {
	t.labelTypes()
	t.joinWorlds()
	t.joinGroups()
	t.joinClocks()
}

// Settle fixes the run's origin, relates the processes and ends their threads, by the clocks as they
// are now. Unless told to keep them, it leaves out the processes that only started ranks.
func (t *Trace) Settle(keepLaunchers bool) {
	t.fixOrigin()
	slices.SortStableFunc(t.Processes, func(a, b *Process) int { return cmp.Compare(a.Begin, b.Begin) })
	family := newFamily(t)
	family.relate()
	all := slices.Clone(t.Processes)
	t.Processes = slices.DeleteFunc(t.Processes, func(p *Process) bool { return len(p.Threads) == 0 })
	for _, p := range t.Processes {
		p.close()
		p.settleRecording()
		p.labelThreads()
		t.Length = max(t.Length, p.End)
	}
	if len(t.Command) == 0 && len(t.Processes) > 0 {
		t.Command = t.Processes[0].Command
	}
	if !keepLaunchers {
		t.dropLaunchers()
	}
	for _, p := range t.Processes {
		for _, thread := range p.Threads {
			thread.ID, t.Threads = ThreadID(len(t.Threads)), append(t.Threads, thread)
		}
	}
	t.noteLosses(family)
	for _, p := range all {
		p.digest, p.lingering = nil, p.digest.lingering
	}
}

// fixOrigin starts the run when the first recorder launched its program.
func (t *Trace) fixOrigin() {
	origin := Nanos(math.MaxInt64)
	for _, p := range t.Processes {
		r := p.recorder
		if r.clock == nil || p.PID == r.PID && !r.sawLaunch {
			r.clock, r.sawLaunch = p.Translation.Clock, p.PID == r.PID
		}
		origin = min(origin, p.Translation.Clock.At(p.digest.Started))
	}
	for _, r := range t.recorders {
		if r.clock == nil && len(t.Processes) == 0 {
			r.clock = &Clock{}
		}
		if r.clock != nil && r.Start > 0 {
			origin = min(origin, r.clock.At(Nanos(r.Start)))
		}
	}
	for _, r := range t.recorders {
		if r.origin = origin; r.clock != nil && r.End > 0 {
			r.reaped = max(0, r.clock.At(Nanos(min(r.End, math.MaxInt64/4)))-origin)
		}
	}
	for _, p := range t.Processes {
		p.Translation.origin, p.Translation.floor = origin, 0
		p.Interval = p.Translation.interval(Interval{p.digest.Started, p.digest.Latest})
	}
}

// close ends what lived as long as the process.
func (d *Digest) close(end Nanos) {
	for _, b := range d.Threads {
		if !b.Finished {
			b.close(end, Unfinished)
		}
	}
	d.closeUsage(end)
}

// close gives a process and its threads their ends, and the trace's ids and times.
func (p *Process) close() {
	d, translate := p.digest, &p.Translation
	p.closed = d.Latest + p.End - translate.Time(d.Latest)
	d.close(p.closed)
	p.Usage = new(d.Usage) // a copy, which lets the digest go
	for i, thread := range p.Threads {
		b := d.Threads[i]
		name := thread.Name
		thread.ThreadFacts = b.ThreadFacts
		translate.thread(&thread.ThreadFacts)
		thread.Name, thread.Background = name, thread.Background || thread.Runtime
		if i == 0 && p.World != nil {
			thread.Background = false // A rank was given a core, however little it does with it.
		}
		thread.Work += translate.Time(b.Attached) - thread.Begin
		p.Begin, p.End = min(p.Begin, thread.Begin), max(p.End, thread.End)
	}
	if d.ToWall != 0 {
		p.startedAt = d.Started + d.ToWall
	}
	p.Exited, p.Finalized = d.ExitedBy != 0, d.Finalized
	if p.Session = translate.interval(d.Session); !d.Finalized {
		p.Session.End = p.End
	}
	for i := range p.Notes {
		p.Notes[i].Time = translate.Time(p.Notes[i].Time)
		translate.Args(p.Notes[i].Kind, &p.Notes[i].Numbers)
	}
}
