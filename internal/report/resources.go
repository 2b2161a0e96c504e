package report

import (
	"fmt"
	"slices"

	"holdup/internal/analysis/resources"
	"holdup/internal/human"
)

// Resources has a part for each of --counters, --io and --memory that the recording was given.
type Resources struct {
	Counters *Counters `json:"counters,omitzero"`
	IO       *IO       `json:"io,omitzero"`
	Memory   []Heap    `json:"memory,omitzero"`
}

// Counters has the counts of all threads together, and of each.
type Counters struct {
	Counts
	Threads []ThreadCounts `json:"threads"`
}

// Counts leaves out what was not counted.
type Counts struct {
	Totals map[string]uint64 `json:"totals"`
	IPC    *float64          `json:"ipc,omitempty"`
	// Scaled says that counters took turns on the processor, so that the totals are estimates.
	Scaled bool `json:"scaled"`
	// Unfinished says that some count stops before its thread's end.
	Unfinished bool `json:"unfinished"`
}

// ThreadCounts is what one thread counted.
type ThreadCounts struct {
	ThreadName
	Counts
}

func (b *builder) addResources(r *Report) {
	b.addCounters(r)
	b.addIO(r)
	b.addMemory(r)
}

func (b *builder) addCounters(r *Report) {
	threads := resources.Counters(b.ix, b.within)
	if len(threads) == 0 {
		return
	}
	all := &Counters{Counts: Counts{Totals: map[string]uint64{}}}
	unfinished := 0
	for _, t := range threads {
		all.Threads = append(all.Threads, ThreadCounts{nameOf(t.Thread), Counts{t.Totals, perCycle(t.Totals), t.Scaled, t.Unfinished}})
		for name, total := range t.Totals {
			all.Totals[name] += total
		}
		if all.Scaled = all.Scaled || t.Scaled; t.Unfinished {
			unfinished++
		}
	}
	all.IPC, all.Unfinished, r.Counters = perCycle(all.Totals), unfinished > 0, all
	if all.Unfinished {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the counters of %s stop at their last reading, since none could be taken at the end",
			human.Plural(unfinished, "thread")))
	}
	if slices.ContainsFunc(threads, func(t resources.Counts) bool { return t.Cut }) {
		r.Hints = append(r.Hints, "In a part of the run, counters cover only the stretches between readings that lie within it")
	}
	if all.Scaled {
		r.Hints = append(r.Hints, "The counters took turns on the processor, so their counts are estimates; ask for fewer to get exact ones")
	}
}

func perCycle(totals map[string]uint64) *float64 {
	instructions, counted := totals["instructions"]
	if !counted || totals["cycles"] == 0 {
		return nil
	}
	return new(float64(instructions) / float64(totals["cycles"]))
}
