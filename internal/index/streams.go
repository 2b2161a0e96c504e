package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"holdup/internal/assemble"
	"holdup/internal/format"
	"holdup/internal/graph"
	"holdup/internal/ingest"
	"holdup/internal/link/message"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/stage"
	"holdup/internal/store"
	"holdup/internal/symbol"
)

// ingested is the result of reading one stream. Its ids and times are the stream's own.
type ingested struct {
	Summary *ingest.Summary
	Tables  streamTables
	// Failure says why it could not be read. Refused says that the whole trace must then not be.
	Failure string
	Refused bool
}

// streamTables are one stream's tables.
type streamTables struct {
	// Threads are in the order of the summary's.
	Threads []graph.Recorded
	Routes  message.Routes
}

// ingestAll reads the streams in parallel, but adds them in order, so that ids come out the same every time.
func (ix *Index) ingestAll(run *assemble.Builder, options Options, bar *progress.Bar) (map[*model.Process]*streamTables, error) {
	resolver := cmp.Or(options.Resolver, symbol.NewResolver())
	streams := make(map[*model.Process]*streamTables, len(ix.Streams))
	var refusal error
	err := stage.Shared(ix.ctx, options.Exchange, "ingest", len(ix.Streams), func(task int) *ingested {
		result, err := streamReader{ix.Streams[task], resolver, ix.Store, options.WithoutPeers}.read(ix.ctx)
		if err != nil {
			return &ingested{Failure: err.Error(), Refused: format.IsRefusal(err)}
		}
		return result
	}, func(task int, result *ingested) {
		switch path := ix.Streams[task]; {
		case result.Refused:
			refusal = errors.New(result.Failure)
		case result.Summary == nil:
			ix.Warn(fmt.Sprintf("%s cannot be read: %s", filepath.Base(path), result.Failure))
		default:
			tables := new(result.Tables) // a copy, so that the summary can be freed
			sinks := make([]ingest.Sink, len(tables.Threads))
			for i := range sinks {
				sinks[i] = &closingSink{store: ix.Store, tables: &tables.Threads[i]}
			}
			streams[run.Add(path, result.Summary, sinks)] = tables
		}
		bar.Add(ix.StreamSizes[task])
	})
	return streams, cmp.Or(err, refusal)
}

// streamReader ingests one stream.
type streamReader struct {
	path     string
	resolver *symbol.Resolver
	store    *store.Store
	// sumsCalls puts a summingSink before each sink.
	sumsCalls bool
}

// read first takes it that only the main thread passes messages, as in most programs. Its steps then come in order, and
// need no table. At the first step of another thread, the reading starts again.
func (r streamReader) read(ctx context.Context) (*ingested, error) {
	const mainThread = 1
	hopeful, giveUp := context.WithCancel(ctx)
	defer giveUp()
	j := &joiner{router: message.NewRouter(r.store)}
	result, err := r.readWith(hopeful, func(number int) func(*model.Step) {
		if number < mainThread { // A damaged stream has a thread before the main one.
			giveUp()
		}
		if number == mainThread {
			return func(step *model.Step) { j.add(step, 0) }
		}
		return func(*model.Step) { giveUp() }
	})
	if hopeful.Err() != nil && ctx.Err() == nil {
		return r.readAndMergeSteps(ctx)
	}
	if err == nil {
		result.Tables.Routes = j.finish()
	}
	return result, err
}

// readAndMergeSteps keeps each thread's steps in a table, as the threads do not come in time order with each other.
func (r streamReader) readAndMergeSteps(ctx context.Context) (*ingested, error) {
	scratch := store.New(DefaultBudget / 16)
	steps := map[int]*store.Builder[model.Step]{}
	result, err := r.readWith(ctx, func(number int) func(*model.Step) {
		own := new(store.NewBuilder[model.Step](scratch, graph.TransferLayout))
		steps[number] = own
		return func(step *model.Step) { *own.Next() = *step }
	})
	if err == nil {
		var tables []store.Table[model.Step]
		for _, thread := range result.Summary.Threads {
			tables = append(tables, steps[thread.Number].Finish())
		}
		j := &joiner{router: message.NewRouter(r.store)}
		joinSteps(tables, scratch, j)
		result.Tables.Routes = j.finish()
	}
	return result, cmp.Or(err, scratch.Close())
}

// readWith asks where the steps of each thread go, and leaves the routes out.
func (r streamReader) readWith(ctx context.Context, stepsOf func(number int) func(*model.Step)) (*ingested, error) {
	sinks := map[int]*summingSink{}
	summary, err := ingest.Read(ctx, r.path, r.resolver, func(number int) ingest.Sink {
		sinks[number] = &summingSink{sink: newSink(r.store, stepsOf(number))}
		if r.sumsCalls {
			return sinks[number]
		}
		return sinks[number].sink
	})
	if err != nil {
		return nil, err
	}
	result := &ingested{Summary: summary}
	for _, thread := range summary.Threads {
		sinks[thread.Number].flush()
		result.Tables.Threads = append(result.Tables.Threads, sinks[thread.Number].finish())
	}
	return result, nil
}
