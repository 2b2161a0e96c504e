package index

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"

	"holdup/internal/assemble"
	"holdup/internal/format"
	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/symbol"
)

var transfersSlot model.Slot[*Series[model.Transfer]]

func transfersOf(p *model.Process) *Series[model.Transfer] {
	series, _ := transfersSlot.Get(&p.Slots)
	return series
}

// Read makes the first pass, and puts all processes on one clock. It gives threads no legs. The resolver may be nil.
func Read(run *assemble.Builder, resolver *symbol.Resolver, budget int64, keepLaunchers bool, bar *progress.Bar) (*Index, error) {
	ix := &Index{Trace: run.Trace, store: NewStore(budget), scratch: NewStore(budget / 8)}
	if err := ix.addStreams(run, cmp.Or(resolver, symbol.NewResolver()), bar); err != nil {
		_ = ix.store.Close()
		return nil, err
	}
	run.Join()
	ix.Alignment = align(ix, run)
	run.Settle(keepLaunchers)
	for _, thread := range ix.Threads {
		Of(thread).translate(&thread.Process.Translation)
	}
	for _, p := range ix.Processes {
		transfersOf(p).seal()
	}
	return ix, nil
}

// addStreams reduces streams in parallel, but adds them in order, so that ids come out the same every time.
func (ix *Index) addStreams(run *assemble.Builder, resolver *symbol.Resolver, bar *progress.Bar) (refusal error) {
	type result struct {
		*reduction
		err error
	}
	results := make(chan chan result, runtime.GOMAXPROCS(0))
	go func() {
		for _, path := range ix.Streams {
			done := make(chan result, 1)
			results <- done
			go func() {
				r, err := reduce(path, resolver, ix.store)
				done <- result{r, err}
			}()
		}
	}()
	for i, path := range ix.Streams {
		r := <-<-results
		switch {
		case format.IsRefusal(r.err):
			refusal = r.err
		case r.err != nil:
			ix.Warn(fmt.Sprintf("%s cannot be read: %v", filepath.Base(path), r.err))
		default:
			r.addTo(run, path)
		}
		bar.Add(ix.StreamSizes[i])
	}
	return refusal
}

func (r *reduction) addTo(run *assemble.Builder, path string) {
	sinks := make([]ingest.Sink, len(r.timelines))
	for i, timeline := range r.timelines {
		sinks[i] = timeline
	}
	p := run.Add(path, r.summary, sinks)
	for i, thread := range p.Threads {
		timelineSlot.Ensure(&thread.Slots, func() *Timeline { return r.timelines[i] })
	}
	transfersSlot.Ensure(&p.Slots, func() *Series[model.Transfer] { return r.transfers })
}
