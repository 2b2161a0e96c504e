package explain

import (
	"cmp"
	"math"
	"net/http"
	"slices"

	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/view/overview"
	"holdup/internal/view/session"
)

const (
	longestWaits = 300
	// mostRuns bounds the explained time, in lengths of the run, because explaining a wait sweeps its time on all threads.
	mostRuns = 24
)

// instant is a moment within a wait of some length.
type instant struct {
	thread       *model.Thread
	time, length model.Nanos
}

// longestRoute explains the longest waits and those that their chains pass through, for a page without a server.
func longestRoute(s *session.Session) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		waits := []Wait{}
		err := s.Analyze(r.Context(), func(ix *index.Index) error {
			type key struct {
				thread model.ThreadID
				begin  model.Nanos
			}
			seen, allowance := map[key]bool{}, mostRuns*ix.Length
			for due := longestInstants(ix); len(due) > 0 && !ix.IsCancelled(); {
				wait, found := waitAt(ix, due[0].thread, due[0].time)
				if due = due[1:]; !found || seen[key{wait.Thread.ID, wait.Begin}] || wait.Length() > allowance {
					continue
				}
				seen[key{wait.Thread.ID, wait.Begin}], allowance = true, allowance-wait.Length()
				explained := explainWait(ix, wait)
				waits = append(waits, explained)
				if chain := explained.Chain; len(chain) > 0 && chain[0].Stalled != nil && len(waits) < 2*longestWaits {
					time := model.Nanos(math.Round(chain[0].Stalled.Time * float64(model.Second)))
					due = slices.Insert(due, 0, instant{thread: ix.Threads[chain[0].Thread], time: time})
				}
			}
			return nil
		})
		return waits, err
	}
}

func longestInstants(ix *index.Index) (longest []instant) {
	trim := func() {
		slices.SortStableFunc(longest, func(a, b instant) int { return cmp.Compare(b.length, a.length) })
		longest = longest[:min(len(longest), longestWaits)]
	}
	var least model.Nanos
	counted := overview.Counted(ix)
	for _, thread := range ix.Threads {
		if ix.IsCancelled() {
			break
		}
		segments := &ix.Timeline(thread).Segments
		for place := range segments.Longer(least, counted) {
			segment := segments.At(place)
			if isWork(segment) || segment.Length() <= least || segment.Within(counted).Length() < segment.Length()/2 {
				continue
			}
			if longest = append(longest, instant{thread, middle(segment.Interval), segment.Length()}); len(longest) == 2*longestWaits {
				trim()
				least = longest[longestWaits-1].length
			}
		}
	}
	trim()
	return longest
}
