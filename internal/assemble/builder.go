package assemble

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"

	"holdup/internal/ingest"
	"holdup/internal/model"
)

// Builder assembles a trace. It holds the state that the trace no longer needs once it is settled.
type Builder struct {
	// Trace is the trace so far.
	Trace *model.Trace

	// processes has all that were added, even those that Settle leaves out of the trace.
	processes     []*process
	recorders     map[string]*recorder // by directory
	sharedObjects map[sharedPlace]model.ObjectID
}

// process is a model.Process with what assembling it needs.
type process struct {
	*model.Process
	summary  *ingest.Summary
	sinks    []ingest.Sink
	recorder *recorder
	// isLauncher says that it is left out of the trace, because it only started ranks.
	isLauncher bool
}

// sharedPlace identifies an object in shared memory across processes.
type sharedPlace struct {
	ingest.FilePlace
	host string
}

// Add takes over the summary of one of the trace's streams, and returns its process. The sinks are in the order of the
// summary's threads, and get their last records during Settle. Until then, the process's ID counts the calls of Add.
func (b *Builder) Add(stream string, summary *ingest.Summary, sinks []ingest.Sink) *model.Process {
	t, recorder := b.Trace, b.recorderOf(filepath.Dir(stream))
	if count := len(b.processes); count > 0 {
		shareEqualFacts(&summary.ProcessFacts, &b.processes[count-1].ProcessFacts)
	}
	p := &model.Process{
		ProcessFacts: summary.ProcessFacts, ID: model.ProcessID(len(t.Processes)), Stream: stream,
		Threads: make([]*model.Thread, len(summary.Threads)), Recorder: recorder.number, LiveStream: summary.LiveStream(),
	}
	p.Translation.Floor = math.MinInt64 // until the start of the run is known
	t.Merge(&summary.Tables, &p.Translation)
	b.addObjects(p, summary)
	// Thousands of summaries wait for Settle, so they must not keep what has been merged.
	summary.Tables = model.TableLists{}
	summary.Objects = nil
	for i, thread := range summary.Threads {
		p.Threads[i] = &model.Thread{ThreadFacts: thread.ThreadFacts, Process: p, Device: thread.Device}
		if thread.Device.Key != "" {
			p.Threads[i].Type = model.DeviceStream
		}
	}
	t.Processes = append(t.Processes, p)
	b.processes = append(b.processes, &process{Process: p, summary: summary, sinks: sinks, recorder: recorder})
	return p
}

// shareEqualFacts makes facts use another process's lists where they are equal. Ranks run the same command with the same
// hundred or so libraries, whose names would otherwise be most of what the trace keeps of each.
func shareEqualFacts(facts, other *model.ProcessFacts) {
	if slices.Equal(facts.Modules, other.Modules) {
		facts.Modules = other.Modules
	}
	if slices.Equal(facts.OwnModules, other.OwnModules) {
		facts.OwnModules = other.OwnModules
	}
	if slices.Equal(facts.Command, other.Command) {
		facts.Command = other.Command
	}
}

// addObjects gives a process's objects their global ids, except for its communicators, which Join does.
func (b *Builder) addObjects(p *model.Process, summary *ingest.Summary) {
	t := b.Trace
	p.Translation.Objects = make([]model.ObjectID, len(summary.Objects))
	for local := 1; local < len(summary.Objects)-len(summary.Communicators); local++ {
		object := &summary.Objects[local]
		place := sharedPlace{object.Place, p.Host}
		id := b.sharedObjects[place]
		if id == 0 {
			id = model.ObjectID(len(t.Objects))
			t.Objects = append(t.Objects, model.Object{Process: p, Address: object.Address, Shared: object.IsShared(), LockBit: object.LockBit()})
		}
		if object.IsShared() {
			b.sharedObjects[place] = id
		}
		known := &t.Objects[id]
		known.Variable = cmp.Or(object.Variable, known.Variable)
		known.Channel, known.Served = max(known.Channel, object.Channel), known.Served || object.Served
		p.Translation.Objects[local] = id
	}
}

// Join finds the worlds, communicators and clocks, once all summaries are added. The clocks get a first guess at their
// offsets.
func (b *Builder) Join() {
	b.labelExtraeRegions()
	b.joinWorlds()
	b.joinCommunicators()
	b.joinClocks()
}

// InitCall returns a rank's call of MPI_Init, in local times, if it returned. It must be called before Settle.
func (b *Builder) InitCall(p *model.Process) (call model.Interval, known bool) {
	summary := b.processes[p.ID].summary
	return model.Interval{Begin: summary.Initializing, End: summary.Session.Begin}, summary.Session.Begin > 0
}
