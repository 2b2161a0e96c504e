package serving

import (
	"maps"

	"holdup/internal/analysis/capacity"
	"holdup/internal/index"
	"holdup/internal/model"
)

// TakesTurns reports whether the threads that take requests wait for each other in a stack, with a request under way. That is
// how a lock looks that the program makes itself from signals, semaphores or conditions, as a database's row locks are.
func (l *Load) TakesTurns(stack model.StackID) bool { return l.turns[l.stacks.Plain(stack)] != nil }

// TurnObjects returns what threads wait on as they take turns in a function.
func (l *Load) TurnObjects(function model.Function) map[model.ObjectID]bool {
	all := map[model.ObjectID]bool{}
	for site, objects := range l.turns {
		if l.stacks.Function(site) == function {
			maps.Copy(all, objects)
		}
	}
	return all
}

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
	l.turns = map[model.StackID]map[model.ObjectID]bool{}
	for site, more := range balance {
		if more > 0 {
			l.turns[site] = map[model.ObjectID]bool{}
		}
	}
	if len(l.turns) == 0 {
		return
	}
	// A survey would miss some objects, of which there may be one for each row.
	for id := range takers {
		for span := range ix.Timeline(ix.Threads[id]).Spans.All() {
			if objects := l.turns[ix.Stacks.Plain(span.Stack)]; objects != nil && span.Object != 0 {
				objects[span.Object] = true
			}
		}
	}
}
