package build

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
)

// hookTrack is that of the compiler's hooks, the only one that --exclude applies to.
const hookTrack = "function"

// tinyFunctionHints names the functions whose recording costs a noticeable part of the run.
func tinyFunctionHints(r *report.Report) []string {
	const (
		tinySeconds = 1e-6
		manyCalls   = 10_000
		callCost    = 30e-9 // two readings of the clock, roughly
		most        = 5
	)
	var tiny []report.Region
	var all int
	for _, region := range r.Regions {
		if region.Track != hookTrack {
			continue
		}
		all += region.Calls
		// A comma or a star in a name would make a pattern of it.
		if region.Calls >= manyCalls && region.Lengths != nil && region.Median < tinySeconds && region.Self < tinySeconds*float64(region.Calls) &&
			!strings.ContainsAny(region.Name, ",*") {
			tiny = append(tiny, region)
		}
	}
	slices.SortStableFunc(tiny, func(a, b report.Region) int { return cmp.Compare(b.Calls, a.Calls) })
	var names []string
	var calls int
	for _, region := range tiny[:min(most, len(tiny))] {
		if region.Calls >= all/100 {
			if calls += region.Calls; !slices.Contains(names, region.Name) {
				names = append(names, region.Name)
			}
		}
	}
	var work float64
	for _, thread := range r.Threads {
		work += thread.Work
	}
	if calls == 0 || callCost*float64(calls) < work/100 {
		return nil
	}
	return []string{fmt.Sprintf("Tiny functions made %s of the %s, and recording them slows the program: record with --exclude %s",
		human.Percent(float64(calls)/float64(all)), human.Plural(all, "call"), human.ShellWord(strings.Join(names, ",")))}
}

func unmatchedHints(tracks []report.Unmatched) []string {
	const most = 3
	var parts []string
	for _, track := range tracks {
		if track.Pops > 0 {
			parts = append(parts, fmt.Sprintf("%s on %s", human.Plural(track.Pops, "unmatched pop"), track.Track))
		}
		if track.Stops > 0 {
			parts = append(parts, fmt.Sprintf("%s on %s", human.Plural(track.Stops, "unmatched stop"), track.Track))
		}
	}
	if len(parts) == 0 {
		return nil
	}
	if len(parts) > most {
		parts = append(parts[:most], "and more")
	}
	return []string{"Some annotations were ended without having begun. These calls were ignored: " + strings.Join(parts, ", ")}
}
