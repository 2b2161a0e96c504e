package tiles

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/tracetest"
	"holdup/internal/view/session"
)

func TestSearchFindsNamesOfEveryKind(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("cache_worker").Leaf("Cache::get", 1).Leaf("Cache::get", 1).Mark("app", "cache full").Finish()
	main.Push("app", "warm cache").Wait(1, "cache_lock", "main", 5).Pop("app").Exit()
	v := view(t, run)
	equal(t, "matches", get[Matches](v, "search?text=+CACHE").Matches, []Match{
		{"Cache::get", "function", 2, nil}, {"cache full", "mark", 1, nil}, {"warm cache", "region", 1, nil},
		{"cache_worker", "thread", 1, new(1)}, {"mutex cache_lock", "wait", 1, nil},
	})
	equal(t, "exactly", len(get[Matches](v, "search?exact=1&text=cache+full").Matches), 1)
	equal(t, "nothing", get[Matches](v, "search?text=absent"), Matches{Matches: []Match{}})
}

func TestOccurrencesAreSteppedThroughBothWays(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Leaf("step", 5).Leaf("other", 5).Leaf("step", 5).Finish()
	main.Enter("step").Leaf("step", 2).Leaf("step", 8).Leave().Leaf("step", 10).Exit()
	v := view(t, run)
	walk := func(direction string, from float64, lane int) (all []string) {
		depth := 0
		for {
			o := get[Found](v, "occurrence?direction=%s&from=%v&lane=%d&depth=%d&text=step", direction, from, lane, depth).Occurrence
			if o == nil {
				return all
			}
			thread := slices.IndexFunc(v.layout.Threads, func(thread Thread) bool { return slices.Contains(thread.Lanes, o.Lane) })
			all = append(all, fmt.Sprintf("%d/%d %g-%g", thread, o.Depth, ms(o.Begin), ms(o.End)))
			from, lane, depth = o.Begin, o.Lane, o.Depth
		}
	}
	want := []string{"0/0 0-10", "0/1 0-2", "1/0 0-5", "0/1 2-10", "0/0 10-20", "1/0 10-15"}
	equal(t, "forwards", walk("next", 0, -1), want)
	slices.Reverse(want)
	equal(t, "backwards", walk("previous", 1, 0), want)
	equal(t, "after a time", get[Found](v, "occurrence?direction=next&from=0.002&text=step").Occurrence.Begin, 0.01)
	equal(t, "before it", get[Found](v, "occurrence?direction=previous&from=0.002&text=step").Occurrence.Begin, 0)
}

func TestBadParametersAreRefusedWithTheReason(t *testing.T) {
	v := view(t, contended())
	for url, reason := range map[string]string{
		"tiles?lanes=0":                                 "needs a level and an index",
		"tiles?index=0&level=-1&lanes=0":                "level must be a whole number from 0 to 48",
		"strip?index=0&level=1.5":                       "level must be a whole number",
		"heat?index=99&level=19":                        "index must be a whole number from 0 to 1",
		"tiles?index=0&level=19":                        "lanes must be numbers",
		"tiles?index=0&level=19&lanes=3-1":              "rising ranges",
		"tiles?index=0&level=19&lanes=1,,2":             "lanes must be numbers",
		"tiles?index=0&level=19&lanes=0-2000000000":     "at most 512 lanes",
		"tiles?index=0&level=19&lanes=99":               "there is no lane 99",
		"search?text=+":                                 "what to look for",
		"occurrence?text=a":                             "direction must be next or previous",
		"occurrence?direction=next&text=a&from=NaN":     "from must be seconds",
		"occurrence?direction=next&text=a&lane=several": "lane must be a whole number",
	} {
		if got := v.ask("/api/" + url); got.Code/100 != 4 || !strings.Contains(got.Body.String(), reason) {
			t.Errorf("%s: %d %s", url, got.Code, got.Body)
		}
	}
	equal(t, "the coarsest tile", len(get[Strip](v, "strip?index=1&level=48").Working), 256)
}

func TestSnapshotOffersWhatAnswersCoarseFirst(t *testing.T) {
	v := view(t, contended())
	slices.SortStableFunc(v.wanted, func(a, b session.Wanted) int { return a.Priority - b.Priority })
	place := func(route string, below int) int {
		return slices.IndexFunc(v.wanted, func(w session.Wanted) bool {
			return w.URL == fmt.Sprintf("/api/%slevel=%d", route, v.layout.TopLevel-below)
		})
	}
	order := []int{place("strip?index=0&", 0), place("tiles?index=0&lanes=0-31&", 0), place("tiles?index=2&lanes=0-31&", 2), place("tiles?index=0&lanes=0-31&", 6)}
	equal(t, fmt.Sprint("order ", order), order[0] > 0 && slices.IsSorted(order), true)
	for i := 0; i < len(v.wanted); i += 1 + i/8 {
		if got := v.ask(v.wanted[i].URL); got.Code != http.StatusOK || strings.Contains(got.Body.String(), "null") {
			t.Errorf("%s: %d %s", v.wanted[i].URL, got.Code, got.Body)
		}
	}
}

func TestEveryOccurrenceIsReachedAndKnowsItsNumber(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("step_worker").Leaf("step", 5).Finish()
	main.Enter("step")
	for range 200 { // more than a block, and the first begins with its caller
		main.Leaf("substep", 1).Leaf("other", 1)
	}
	main.Leave().Exit()
	v := view(t, run)
	equal(t, "occurrences", get[Matches](v, "search?text=step").Occurrences, 202)
	at, steps := "from=0&lane=-1", int64(0)
	for ; ; steps++ {
		o := get[Found](v, "occurrence?direction=next&text=step&%s", at).Occurrence
		if o == nil {
			break
		}
		at = fmt.Sprintf("from=%v&lane=%d&depth=%d", o.Begin, o.Lane, o.Depth)
		equal(t, "before "+at, get[Counted](v, "occurrence/count?text=step&%s", at).Before, steps)
	}
	equal(t, "steps", steps, 202)
}

func TestTotalsCoverOnlyTheRange(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Wait(format.WaitMutex, "lock", "worker", 10).Share("worker", 20, 0.5).Finish()
	main.Take("lock").Work("main", 10).Release("lock", "main").Block(format.WaitFile, "main", 20).Exit()
	v := view(t, run)
	var got [][]float64
	for _, totals := range get[[]Totals](v, "totals?from=0.006&to=0.014") {
		got = append(got, []float64{ms(totals[work]), ms(totals[offCPU]), ms(totals[lockWait]), ms(totals[blocked])})
	}
	equal(t, "totals", got, [][]float64{{4, 0, 0, 4}, {2, 2, 4, 0}})
	equal(t, "the whole run's", ms(get[[]Totals](v, "totals")[1][offCPU]), ms(v.layout.Threads[1].Totals[offCPU]))
}

func TestParkedPoolIsInTheBackground(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Work("worker", 100).Finish()
	main.Create("spare").Work("spare", 1).Begin(tracetest.Wait{Kind: format.WaitSemaphore, On: "jobs", In: "spare>park"})
	main.Work("main", 100).Exit()
	threads := view(t, run).layout.Threads
	equal(t, "background", []bool{threads[0].Background, threads[1].Background, threads[2].Background}, []bool{false, false, true})
}
