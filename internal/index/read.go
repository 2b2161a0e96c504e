package index

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"

	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/symbol"
)

var transfersSlot model.Slot[*Series[model.Transfer]]

func transfersOf(p *model.Process) *Series[model.Transfer] {
	series, _ := transfersSlot.Get(&p.Slots)
	return series
}

// Read makes the first pass, and puts all processes on one clock. It gives threads no legs.
func Read(trace *model.Trace, budget int64, keepLaunchers bool, bar *progress.Bar) (*Index, error) {
	ix := &Index{Trace: trace, store: NewStore(budget), scratch: NewStore(budget / 8)}
	if err := ix.addStreams(bar); err != nil {
		_ = ix.store.Close()
		return nil, err
	}
	trace.Assemble()
	ix.Alignment = align(ix)
	trace.Settle(keepLaunchers)
	for _, thread := range ix.Threads {
		Of(thread).translate(&thread.Process.Translation)
	}
	for _, p := range ix.Processes {
		transfersOf(p).seal()
	}
	return ix, nil
}

// addStreams reduces streams in parallel, but adds them in order, so that ids come out the same every time.
func (ix *Index) addStreams(bar *progress.Bar) (refusal error) {
	type result struct {
		*reduction
		err error
	}
	resolver := cmp.Or(ix.Resolver, symbol.NewResolver())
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
			ix.add(path, r.reduction)
		}
		bar.Add(ix.StreamSizes[i])
	}
	return refusal
}

func (ix *Index) add(path string, r *reduction) {
	sinks := make([]model.Sink, len(r.timelines))
	for i, timeline := range r.timelines {
		sinks[i] = timeline
	}
	p := ix.Add(path, r.digest, sinks)
	for i, thread := range p.Threads {
		timelineSlot.Ensure(&thread.Slots, func() *Timeline { return r.timelines[i] })
	}
	transfersSlot.Ensure(&p.Slots, func() *Series[model.Transfer] { return r.transfers })
}
