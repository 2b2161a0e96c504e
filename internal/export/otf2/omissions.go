package otf2

import (
	"fmt"
	"slices"

	"holdup/internal/events"
	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// omissions is a set of the things that a writer has met and could not write.
type omissions uint8

const (
	loneMessages omissions = 1 << iota
	partialCollectives
	overlaps
	tooManyRanges
)

var omissionTexts = map[omissions]string{
	loneMessages:       "messages that lack one end",
	partialCollectives: "collectives that some exported rank lacks",
	overlaps:           "regions that overlap without nesting (the inner one is left and entered again)",
	tooManyRanges:      fmt.Sprintf("ranges that overlap %d others of their thread", maxLanes),
}

// omit tells the job of an omission the first time, which saves its lock afterwards.
func (w *threadWriter) omit(what omissions) {
	if w.omitted&what == 0 {
		w.omitted |= what
		w.job.Omit(omissionTexts[what])
	}
}

func (a *archive) noteOmissions() {
	a.job.OmitDetails(a.player, format.KindAttributes, format.KindCallers)
	if slices.Contains(a.player.RawKinds, format.KindIO) {
		a.job.Omit("the files of I/O calls (their bytes are metrics)")
	}
	if a.player.Counts[events.VirtualBegin] > 0 {
		a.job.Omit("virtual threads")
	}
	if a.player.Counts[events.Heap] > 0 {
		a.job.Omit("the stacks of allocations")
	}
	for _, thread := range a.threads {
		if thread.Kinds.Has(spec.Signal) {
			a.job.Omit("signals and posts (a wait still names its cause)")
			return
		}
	}
}
