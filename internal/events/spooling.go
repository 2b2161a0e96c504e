package events

import (
	"cmp"
	"fmt"
	"path/filepath"

	"holdup/internal/graph"
	"holdup/internal/index"
	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/stage"
	"holdup/internal/store"
	"holdup/internal/symbol"
)

// scratchBudget is how many bytes of the tables that only Open needs stay in memory.
const scratchBudget = 8 << 20

// spooling is the state of Open that all threads' sequencers share.
type spooling struct {
	*Player
	graph    *graph.Graph
	resolver *symbol.Resolver
	// wantedRaw has the recorded events that are played as such, and watched adds those that become other kinds.
	wantedRaw, watched ingest.KindFilter
	streamSizes        map[string]int64
	// prepared is by ThreadID, and nil for a thread that is not selected. Its tables are in scratch.
	prepared []*prepared
	scratch  *store.Store
}

// spoolAll fills the spools of all selected threads, one process on each core.
func (p *Player) spoolAll(ix *index.Index) error {
	s := &spooling{
		Player: p, graph: ix.Graph, resolver: symbol.NewResolver(), streamSizes: map[string]int64{},
		prepared: make([]*prepared, len(p.spools)), scratch: store.New(scratchBudget),
	}
	for _, kind := range p.options.Raw {
		s.wantedRaw[kind] = true
	}
	s.watched = s.wantedRaw
	for _, kind := range interpretedKinds {
		s.watched[kind] = true
	}
	for i, stream := range p.Trace.Streams {
		s.streamSizes[stream] = p.Trace.StreamSizes[i]
	}
	for _, thread := range p.Threads {
		s.prepared[thread.ID] = newPrepared(s.scratch)
	}
	s.prepareCreations()
	s.prepareUserMessages(ix)

	err := stage.EachOnWorker(p.ctx, len(p.Processes), func(_, task int) error {
		process := p.Processes[task]
		if err := s.spoolProcess(process); err != nil {
			return fmt.Errorf("%s cannot be read a second time: %w; try again, or on a copy of the trace", filepath.Base(process.Stream), err)
		}
		return nil
	})
	return cmp.Or(err, s.scratch.Close())
}

// spoolProcess reads one process's stream, with a sequencer for each of its selected threads.
func (s *spooling) spoolProcess(process *model.Process) error {
	if err := s.prepareRanges(process); err != nil {
		return err
	}
	s.prepareTransfers(process)
	s.prepareLaunches(process)
	teams := findTeams(s.graph, process)
	var sequencers []*sequencer
	err := ingest.Watch(s.ctx, process, s.resolver, &s.watched, func(thread *model.Thread) ingest.Watcher {
		if !s.plays(thread.ID) {
			return nil
		}
		sequencers = append(sequencers, s.newSequencer(thread, teams))
		return sequencers[len(sequencers)-1]
	})
	for _, own := range sequencers {
		own.flush() // Raw events may follow a thread's end.
	}
	if err != nil {
		return err
	}
	return s.spoolStreams(process)
}
