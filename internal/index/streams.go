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
		result, err := ingestStream(ix.ctx, ix.Streams[task], resolver, ix.Store)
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

func ingestStream(ctx context.Context, path string, resolver *symbol.Resolver, s *store.Store) (*ingested, error) {
	scratch := store.New(DefaultBudget / 16)
	sinks := map[int]*sink{}
	summary, err := ingest.Read(ctx, path, resolver, func(number int) ingest.Sink {
		sinks[number] = newSink(s, scratch)
		return sinks[number]
	})
	if err != nil {
		return nil, cmp.Or(err, scratch.Close())
	}
	result := &ingested{Summary: summary, Tables: streamTables{Threads: make([]graph.Recorded, len(summary.Threads))}}
	steps := make([]store.Table[model.Step], len(summary.Threads))
	for i, thread := range summary.Threads {
		result.Tables.Threads[i], steps[i] = sinks[thread.Number].finish()
	}
	result.Tables.Routes = message.Route(s, joinSteps(steps, scratch, s))
	return result, scratch.Close()
}
