package index

import (
	"cmp"

	"holdup/internal/model"
	"holdup/internal/symbol"
)

// reduction is the result of the first pass over one stream. Its ids and times are the stream's own.
type reduction struct {
	digest    *model.Digest
	timelines []*Timeline // as the digest's threads
	transfers *Series[model.Transfer]
}

func reduce(path string, resolver *symbol.Resolver, store *Store) (*reduction, error) {
	source, err := model.OpenSource(path, resolver)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	scratch := NewStore(DefaultBudget / 8)
	timelines := map[int]*Timeline{}
	r := &reduction{digest: source.Reduce(func(number int) model.Sink {
		timelines[number] = newTimeline(store)
		timelines[number].steps = NewSeries(scratch, func(step *model.Step) model.Nanos { return step.Begin })
		return timelines[number]
	})}
	for _, thread := range r.digest.Threads {
		timelines[thread.Number].inherit(source.Inherit(thread))
		r.timelines = append(r.timelines, timelines[thread.Number])
	}
	r.transfers = joinSteps(r.timelines, store)
	return r, cmp.Or(source.Refusal(), scratch.Close())
}
