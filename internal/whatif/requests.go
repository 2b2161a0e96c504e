package whatif

import (
	"math"
	"slices"

	"holdup/internal/analysis/critical"
	"holdup/internal/analysis/serving"
	"holdup/internal/graph"
	"holdup/internal/human"
	"holdup/internal/model"
)

// Requests is the prediction for a server, which runs for as long as its load does.
type Requests struct {
	// Seconds is how long the recorded requests take if the next is always there already.
	Seconds float64 `json:"seconds"`
	// Throughput is how many times as many a second the server could then answer. Low and High are its range.
	Throughput float64 `json:"throughput"`
	Low        float64 `json:"throughput_low"`
	High       float64 `json:"throughput_high"`
	// IsAside says that the changes do far more for the rest of the run than for the requests.
	IsAside bool `json:"-"`
}

// underLoad returns the predictor for a server's requests, or nil if the run was not a server's.
func (p *Predictor) underLoad(load *serving.Load) *Predictor {
	if load == nil {
		return nil
	}
	return &Predictor{
		ix: p.ix, recording: p.recording.UnderLoad(load), namer: p.namer, regionForms: p.regionForms,
		doubtful: p.doubtfulWhileServing(load), load: load,
	}
}

// doubtfulWhileServing goes by the busiest serving thread, since a server's critical path is its wait to be stopped.
func (p *Predictor) doubtfulWhileServing(load *serving.Load) []doubtful {
	busiest := slices.MaxFunc(load.Threads, func(a, b serving.Thread) int { return int(a.Work - b.Work) })
	path, during := []doubtful{}, model.Interval{Begin: load.Begin, End: busiest.Done}
	t := p.ix.Timeline(busiest.Thread)
	for i := range t.Segments.Longer(graph.QuickWait, during) {
		segment := t.Segments.At(i)
		if !load.AwaitsRequests(segment.Site) && isDoubtful(&critical.Step{Segment: *segment}) {
			path = append(path, doubtful{segment.Within(during), busiest.Thread})
		}
	}
	return path
}

// answerForServer asks the question again under load. The run is then shorter by the time that the requests save, unless
// the changes do more elsewhere, as to the server's start. `whole` is the answer for the run as it was recorded.
func (q question) answerForServer(whole *Answer, changes Changes) *Answer {
	q.Predictor = q.server
	a := q.answer(changes)
	throughput := func(seconds float64) float64 { return q.recording.Throughput(model.Nanos(math.Round(seconds * 1e9))) }
	a.Requests = &Requests{Seconds: a.Wall, Throughput: throughput(a.Predicted), Low: throughput(a.High), High: throughput(a.Low)}
	if math.Abs(whole.Saving) > 2*math.Abs(a.Saving)+whole.Wall/100 {
		whole.Requests = a.Requests
		whole.Requests.IsAside = true
		return whole
	}
	if busy := a.Wall / q.load.Length().Seconds(); busy < 0.5 {
		a.warn("light-load", "The server was busy for only %s of the time. Full load may bring waits that the trace lacks, so record it under full load too", human.Percent(busy))
		a.UpperBound = false
	}
	rest := whole.Wall - a.Wall
	a.Wall, a.Predicted, a.Low, a.High = whole.Wall, max(0, a.Predicted+rest), max(0, a.Low+rest), max(0, a.High+rest)
	return a
}
