package events

import (
	"context"
	"fmt"
	"path/filepath"

	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/symbol"
)

// record spools every process's events.
func (p *Player) record(ctx context.Context, plans *plans) error {
	var raw ingest.KindFilter
	for _, kind := range p.options.Raw {
		raw[kind] = true
	}
	wanted, resolver := raw, symbol.NewResolver()
	for _, kind := range interpreted {
		wanted[kind] = true
	}
	sizes := map[string]int64{}
	for i, stream := range p.Trace.Streams {
		sizes[stream] = p.Trace.StreamSizes[i]
	}
	return inParallel(p.Processes, func(_ int, process *model.Process) error {
		var recorders []*recorder
		masters := mastersOf(p.graph, process)
		err := plans.addRanges(ctx, process, resolver)
		if err == nil {
			err = ingest.Watch(ctx, process, resolver, &wanted, func(thread *model.Thread) ingest.Watcher {
				if !p.plays(thread.ID) {
					return nil
				}
				r := p.newRecorder(thread, plans, &raw, sizes[process.Stream])
				r.masters, recorders = masters, append(recorders, r)
				return r
			})
		}
		if err != nil {
			return fmt.Errorf("%s cannot be read a second time: %w; try again, or on a copy of the trace", filepath.Base(process.Stream), err)
		}
		for _, r := range recorders {
			r.rest()
		}
		return nil
	})
}
