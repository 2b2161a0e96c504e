package explain

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/view/overview"
	"holdup/internal/view/session"
)

const (
	// The counted time is looked at in episodeSteps. An episode goes on over a lull, and a brief one joins its neighbour.
	episodeSteps, lullSteps, briefSteps = 400, 12, 24
	mostEpisodes                        = 8
	// An episode has at least leastOfLoss of the lost time, and leastOfAll of all core time.
	leastOfLoss, leastOfAll = 0.04, 0.005
	// One with nearlyAll of the lost time needs no sweep of its own.
	nearlyAll = 0.97
)

// Episode is a stretch in which cores were lost, with the cause that lost most in it.
type Episode struct {
	Begin    float64 `json:"begin_seconds"`
	End      float64 `json:"end_seconds"`
	Cause    string  `json:"cause"`
	Kind     string  `json:"kind"`
	Function string  `json:"function"`
	Module   string  `json:"module"`
	// From and To are the part of the run whose report has that cause. They are absent for the whole run.
	From *float64 `json:"from,omitempty"`
	To   *float64 `json:"to,omitempty"`
	// Share is the cause's part of what was lost in the stretch.
	Share float64 `json:"share"`

	lost float64
}

func episodesRoute(s *session.Session) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		return s.Answer(r.Context(), "episodes", func(ctx context.Context) (any, error) { return episodesOf(ctx, s) })
	}
}

func episodesOf(ctx context.Context, s *session.Session) ([]Episode, error) {
	r, err := overview.Blame(ctx, s)
	if err != nil {
		return nil, err
	}
	cores, err := overview.CoresOf(ctx, s)
	if err != nil {
		return nil, err
	}
	episodes := []Episode{}
	err = s.Analyze(ctx, func(ix *index.Index) error {
		counted := overview.Counted(ix)
		for _, found := range lossyStretches(cores, counted) {
			if found.lost < leastOfAll*r.Cores*counted.Length().Seconds() {
				continue
			}
			e := Episode{Begin: found.Begin.Seconds(), End: found.End.Seconds(), lost: found.lost}
			if found.lost >= nearlyAll*r.Lost && len(r.Causes) > 0 {
				e.name(slices.MaxFunc(r.Causes, func(a, b report.Cause) int { return cmp.Compare(a.Lost, b.Lost) }), r.Lost)
			} else if causes, lost := build.TargetsIn(ix, s.Cores, found.Interval); len(causes) > 0 {
				e.name(causes[0].Cause, lost)
				e.From, e.To = new(e.Begin), new(e.End)
			}
			if e.Share > 0 {
				episodes = appendEpisode(episodes, e)
			}
		}
		return nil
	})
	return episodes, err
}

// appendEpisode prolongs the last one if that has the same cause, and the gap is short beside the two.
func appendEpisode(episodes []Episode, e Episode) []Episode {
	if len(episodes) > 0 {
		last := &episodes[len(episodes)-1]
		if last.Kind == e.Kind && last.Cause == e.Cause && last.Module == e.Module && e.Begin-last.End < (e.End-last.Begin)/6 {
			last.End, last.Share, last.lost = e.End, (last.Share*last.lost+e.Share*e.lost)/(last.lost+e.lost), last.lost+e.lost
			return episodes
		}
	}
	return append(episodes, e)
}

func (e *Episode) name(cause report.Cause, lost float64) {
	e.Cause, e.Kind, e.Function, e.Module, e.Share = cause.Name, cause.Kind, cause.Function, cause.Module, cause.Lost/lost
}

// stretch lost some core-seconds, mostly under the kind at one place in the list of losses.
type stretch struct {
	model.Interval
	lost float64
	kind int
}

// lossyStretches returns those that lost most, in order.
func lossyStretches(cores *overview.Cores, counted model.Interval) (found []stretch) {
	steps, step := lossySteps(cores, counted)
	var total, peak float64
	for _, s := range steps {
		total, peak = total+s.lost, max(peak, s.lost)
	}
	found = slices.DeleteFunc(steps, func(s stretch) bool { return s.lost <= peak/10 })
	found = joined(found, lullSteps*step, func(a, b stretch) bool { return a.kind == b.kind })
	found = joined(found, lullSteps*step, func(a, b stretch) bool { return a.kind == b.kind || min(a.Length(), b.Length()) < briefSteps*step })
	found = slices.DeleteFunc(found, func(s stretch) bool { return s.lost < leastOfLoss*total })
	slices.SortStableFunc(found, func(a, b stretch) int { return cmp.Compare(b.lost, a.lost) })
	found = found[:min(len(found), mostEpisodes)]
	slices.SortFunc(found, func(a, b stretch) int { return cmp.Compare(a.Begin, b.Begin) })
	return found
}

func lossySteps(cores *overview.Cores, counted model.Interval) (steps []stretch, length model.Nanos) {
	columns := int(counted.Length()>>cores.Level)/episodeSteps + 1
	for first := int(counted.Begin >> cores.Level); model.Nanos(first)<<cores.Level < counted.End; first += columns {
		s := stretch{Interval: counted.Within(model.Interval{Begin: model.Nanos(first) << cores.Level, End: model.Nanos(first+columns) << cores.Level})}
		var most float64
		for kind, loss := range cores.Lost {
			var lost float64
			for _, mean := range loss.Cores[min(first, len(loss.Cores)):min(first+columns, len(loss.Cores))] {
				lost += float64(mean) * (model.Nanos(1) << cores.Level).Seconds()
			}
			if s.lost += lost; lost > most {
				most, s.kind = lost, kind
			}
		}
		steps = append(steps, s)
	}
	return steps, model.Nanos(columns) << cores.Level
}

// joined makes one of neighbours that belong together and are at most a lull apart.
func joined(stretches []stretch, lull model.Nanos, together func(a, b stretch) bool) (result []stretch) {
	for _, next := range stretches {
		if len(result) == 0 || next.Begin-result[len(result)-1].End > lull || !together(result[len(result)-1], next) {
			result = append(result, next)
			continue
		}
		last := &result[len(result)-1]
		if next.lost > last.lost {
			last.kind = next.kind
		}
		last.End, last.lost = next.End, last.lost+next.lost
	}
	return result
}
