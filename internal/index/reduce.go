package index

import (
	"cmp"
	"context"

	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/symbol"
)

// reduction is the result of the first pass over one stream. Its ids and times are the stream's own.
type reduction struct {
	summary   *ingest.Summary
	timelines []*Timeline // as the summary's threads
	transfers *Series[model.Transfer]
}

func reduce(path string, resolver *symbol.Resolver, store *Store) (*reduction, error) {
	scratch := NewStore(DefaultBudget / 8)
	timelines := map[int]*Timeline{}
	summary, err := ingest.Read(context.Background(), path, resolver, func(number int) ingest.Sink {
		timelines[number] = newTimeline(store)
		timelines[number].steps = NewSeries(scratch, func(step *model.Step) model.Nanos { return step.Begin })
		return timelines[number]
	})
	if err != nil {
		return nil, cmp.Or(err, scratch.Close())
	}
	r := &reduction{summary: summary}
	for _, thread := range summary.Threads {
		r.timelines = append(r.timelines, timelines[thread.Number])
	}
	r.transfers = joinSteps(r.timelines, store)
	return r, scratch.Close()
}
