// Package index turns a trace into its graph, and keeps that open for analyses.
//
// It runs the stages in order: it ingests each stream, aligns the hosts' clocks, assembles the trace, and links the
// waits. An index is derived data, which can always be built again from the streams.
package index

import (
	"cmp"
	"context"
	"io"
	"sync"

	"holdup/internal/assemble"
	"holdup/internal/cache"
	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/link"
	"holdup/internal/link/clocks"
	"holdup/internal/link/message"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/stage"
	"holdup/internal/store"
	"holdup/internal/symbol"
)

// DefaultBudget is how many bytes of an index's tables stay in memory.
const DefaultBudget = 64 << 20

// Index is a trace's graph, with the context of the question that is being asked. It is safe for concurrent use.
type Index struct {
	*graph.Graph
	ctx context.Context
	// journal has the results of the stages, if the index can be saved.
	journal *journal
	// release lets go of the streams and of a cache's file.
	release []func()
	// derived has what Derive has kept, by its type.
	derived *sync.Map
}

// Options says how to build an index. All may be left out.
type Options struct {
	// Store takes the tables, and is closed with the index. Without one they stay in memory up to DefaultBudget.
	Store *store.Store
	// Exchange shares the stages with other ranks.
	Exchange stage.Exchange
	// Savable keeps what Save needs. It rules out an Exchange.
	Savable bool
	// Resolver names the addresses of raw streams.
	Resolver *symbol.Resolver
	// Progress shows a bar, if it is a terminal.
	Progress io.Writer
	// Unlinked leaves out the linking, so that timelines have only what was recorded. It also keeps launchers in the trace.
	Unlinked bool
	// SegmentsOnly leaves out the edges, which only the critical path and the replay read.
	SegmentsOnly bool
	// WithoutPeers says that the ranks' peers are elsewhere, so that only the time in their calls is kept.
	WithoutPeers bool
	// Sparse, if set, is shown the index before linking, and returns its LinkedOnly.
	Sparse func(*Index) []model.Interval
}

// Open returns the index of the trace in dir, and holds its streams until Close. It takes a saved index if there is one.
func Open(ctx context.Context, dir string, options Options) (*Index, error) {
	release := format.HoldTrace(dir)
	var ix *Index
	var err error
	if !options.Unlinked && options.Exchange == nil {
		ix = Load(ctx, dir, cache.Existing(dir))
	}
	if ix == nil {
		ix, err = New(ctx, dir, options)
	}
	if err != nil {
		release()
		return nil, err
	}
	ix.release = append(ix.release, release)
	return ix, nil
}

// New builds the index of the trace in dir, whose streams the caller holds.
func New(ctx context.Context, dir string, options Options) (*Index, error) {
	run, err := assemble.Open(dir)
	if err != nil {
		return nil, err
	}
	return Build(ctx, run, options)
}

// Build is New for a trace that has been opened.
func Build(ctx context.Context, run *assemble.Builder, options Options) (*Index, error) {
	ix := &Index{Graph: &graph.Graph{Trace: run.Trace, Store: cmp.Or(options.Store, store.New(DefaultBudget))}, ctx: ctx, derived: &sync.Map{}}
	if options.Savable {
		ix.journal = newJournal(ix.Store)
		options.Exchange = ix.journal
	}
	if err := ix.build(run, options); err != nil {
		_ = ix.Close()
		return nil, err
	}
	return ix, nil
}

func (ix *Index) build(run *assemble.Builder, options Options) error {
	size := ix.Size()
	bar := progress.New(options.Progress, "indexing", 2*size)
	defer bar.Done()
	streams, err := ix.ingestAll(run, options, bar)
	if err != nil {
		return err
	}
	routes := make(map[*model.Process]*message.Routes, len(streams))
	for p, tables := range streams {
		routes[p] = &tables.Routes
	}
	run.Join()
	if err := ix.alignClocks(run, routes, options.Exchange); err != nil {
		return err
	}
	run.Settle(options.Unlinked)
	ix.adopt(streams)
	if options.Sparse != nil {
		ix.LinkedOnly = options.Sparse(ix)
	}
	if !options.Unlinked {
		traffic := message.NewTraffic(ix.Trace, ix.Store, routes, ix.Alignment)
		err = link.Link(ix.ctx, ix.Graph, traffic, link.Options{Exchange: options.Exchange, SegmentsOnly: options.SegmentsOnly, Progress: bar, Share: size})
	}
	return cmp.Or(err, ix.Err())
}

// alignedClocks is the result of aligning: each clock's correction, and how well they then agree.
type alignedClocks struct {
	Offsets   []model.Nanos
	Drifts    []float64
	Alignment graph.Alignment
}

func (ix *Index) alignClocks(run *assemble.Builder, routes map[*model.Process]*message.Routes, exchange stage.Exchange) error {
	if len(ix.Clocks) < 2 {
		return nil
	}
	return stage.Shared(ix.ctx, exchange, "align", 1, func(int) *alignedClocks {
		traffic := message.NewTraffic(ix.Trace, ix.Store, routes, graph.Alignment{})
		aligned := &alignedClocks{Alignment: clocks.Align(ix.ctx, ix.Trace, traffic, run.InitCall)}
		for _, clock := range ix.Clocks {
			aligned.Offsets = append(aligned.Offsets, clock.Offset)
			aligned.Drifts = append(aligned.Drifts, clock.Drift)
		}
		return aligned
	}, func(_ int, aligned *alignedClocks) {
		ix.Alignment = aligned.Alignment
		for i, clock := range ix.Clocks {
			clock.Offset, clock.Drift = aligned.Offsets[i], aligned.Drifts[i]
		}
	})
}

// adopt gives the graph the streams' tables, by the ids of the settled trace.
func (ix *Index) adopt(streams map[*model.Process]*streamTables) {
	ix.Recorded = make([]graph.Recorded, 0, len(ix.Threads))
	for _, p := range ix.Processes {
		ix.Recorded = append(ix.Recorded, streams[p].Threads...)
		ix.Messages = append(ix.Messages, graph.Messages{Transfers: streams[p].Routes.All})
	}
	clear(streams)
	ix.Linked = make([]graph.Linked, len(ix.Threads))
	ix.FirstWait = make([]model.StackID, len(ix.Objects))
	ix.Holds = map[model.ObjectID]store.Table[model.Segment]{}
	ix.Arrivals = map[model.ObjectID]store.Table[model.Arrival]{}
}

// With returns the same index for a question that ends with another context. Only the original is to be closed.
func (ix *Index) With(ctx context.Context) *Index {
	return &Index{Graph: ix.Graph, ctx: ctx, derived: ix.derived}
}

// Context ends when the answer is no longer wanted. Analyses then stop early, with results that are of no use.
func (ix *Index) Context() context.Context { return ix.ctx }

// IsCancelled reports whether the context has ended.
func (ix *Index) IsCancelled() bool { return ix.ctx.Err() != nil }

// Err returns an error if what was read from the index is not to be trusted: the context has ended, or a disk has failed.
func (ix *Index) Err() error { return cmp.Or(ix.ctx.Err(), ix.Store.Err()) }

// Close frees the index. An error means that a disk has failed, so that results are not to be trusted.
func (ix *Index) Close() error {
	for _, release := range ix.release {
		release()
	}
	ix.release = nil
	return ix.Store.Close()
}
