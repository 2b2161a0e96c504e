package serving

import (
	"holdup/internal/analysis/capacity"
	"holdup/internal/index"
	"holdup/internal/model"
)

// TakesTurns reports whether the threads that take requests wait for each other in a stack, with a request under way. That is
// how a lock looks that the program makes itself from signals, semaphores or conditions, as a database's row locks are.
func (l *Load) TakesTurns(stack model.StackID) bool { return l.turns[l.stacks.Plain(stack)] }

// findTurns finds the stacks in which most waiting was for threads that wait there too at other times.
func (l *Load) findTurns(ix *index.Index, takers map[model.ThreadID]model.Nanos) {
	type visit struct {
		site   model.StackID
		thread model.ThreadID
	}
	waitsAt, waitedFor := map[visit]bool{}, map[visit]model.Nanos{}
	for id := range takers {
		for segment, length := range capacity.Survey(ix.Timeline(ix.Threads[id])) {
			if segment.Reason == model.Awaited && !capacity.AwaitsEnd(segment.Kind) && !l.AwaitsRequests(segment.Site) {
				site := ix.Stacks.Plain(segment.Site)
				waitsAt[visit{site, id}] = true
				waitedFor[visit{site, segment.Cause}] += length
			}
		}
	}
	balance := map[model.StackID]model.Nanos{} // the waiting for such threads, less the rest
	for cause, length := range waitedFor {
		if !waitsAt[cause] {
			length = -length
		}
		balance[cause.site] += length
	}
	l.turns = map[model.StackID]bool{}
	for site, more := range balance {
		l.turns[site] = more > 0
	}
}
