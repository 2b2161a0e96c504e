// Package part turns the times, ranks and threads that a user names into a selection.
package part

import (
	"errors"
	"fmt"
	"slices"

	"holdup/internal/events"
	"holdup/internal/human"
	"holdup/internal/index"
	"holdup/internal/model"
)

// Part is what to keep of a trace.
type Part struct {
	Within         model.Interval
	Ranks, Threads List
}

// Whole returns a part that keeps everything, until its fields are set.
func Whole() *Part { return &Part{Threads: List{takesNames: true}} }

// Select returns the part's selection of a trace, or an error that says which flag matches nothing.
func (p *Part) Select(ix *index.Index) (events.Selection, error) {
	if p.Within.Begin > 0 && p.Within.Begin >= ix.Length {
		return events.Selection{}, fmt.Errorf("the run is only %.3f s long: give --from a time before that", ix.Length.Seconds())
	}
	threads, err := p.Ranks.keep(ix.Threads, isOfRank)
	if err != nil {
		return events.Selection{}, noSuchRank(ix, err)
	}
	if threads, err = p.Threads.keep(threads, threadMatcher(ix.Trace, threads)); err != nil {
		return events.Selection{}, fmt.Errorf("%w thread to export: give --threads numbers from 1, or tids, as `holdup report --threads` lists them", err)
	}
	chosen := events.Selection{Within: p.Within, Threads: threads}.Resolve(ix.Trace)
	if len(chosen.Threads) == 0 && len(threads) > 0 {
		return chosen, errors.New("none of the chosen threads ran in that time: widen --from and --to")
	}
	return chosen, nil
}

func isOfRank(item listItem, thread *model.Thread) bool {
	p := thread.Process
	for p.World == nil && p.Threads[0].Creator != nil {
		p = p.Threads[0].Creator.Process
	}
	return p.World != nil && item.has(p.Rank)
}

func noSuchRank(ix *index.Index, mismatch error) error {
	var ranks []int
	for _, world := range ix.Worlds {
		for _, p := range world.Ranks {
			ranks = append(ranks, p.Rank)
		}
	}
	slices.Sort(ranks)
	if len(ranks) == 0 {
		return errors.New("the trace has no ranks: leave --ranks out, or use --threads")
	}
	return fmt.Errorf("%w rank of the trace, which has %s", mismatch, human.Ranks(slices.Compact(ranks)))
}

// threadMatcher returns the test of whether an item names a thread. A range is one of tids if it starts at a tid, or beyond
// all threads' numbers.
func threadMatcher(trace *model.Trace, threads []*model.Thread) func(listItem, *model.Thread) bool {
	tids, most := map[int]bool{}, 0
	for _, thread := range threads {
		tids[thread.TID] = true
		most = max(most, thread.Number)
	}
	return func(item listItem, thread *model.Thread) bool {
		switch {
		case item.isName:
			return item.text == trace.ThreadName(thread) || item.text == "main" && thread == thread.Process.Threads[0]
		case item.first > most || tids[item.first] && item.first > 1:
			return item.has(thread.TID)
		}
		return item.has(thread.Number)
	}
}
