package model

import (
	"cmp"
	"slices"
	"sort"
)

// maxForks bounds the changes of a process's teams and of their masters' scopes that are kept.
const maxForks = 1 << 20

// inheritance lets a team's members be in their master's regions. Threads are read a chunk at a time, so a member's
// records may be made before its master's fork is read, and get its scope only afterwards.
type inheritance struct {
	forks   map[ObjectID][]teamChange // by team
	members map[int][]teamChange      // by thread
	count   int
	limit   Nanos // when the count reached maxForks
	scoped  bool
}

// teamChange holds from its time on. It is a master with its scope, or a member's team.
type teamChange struct {
	time Nanos
	teamState
}

type teamState struct {
	team   ObjectID
	master int32
	scope  ScopeID
}

func (h *inheritance) add(changes []teamChange, change teamChange) []teamChange {
	if h.count >= maxForks || len(changes) > 0 && changes[len(changes)-1].teamState == change.teamState {
		return changes
	}
	if h.count++; h.count == maxForks {
		h.limit = change.time
	}
	return append(changes, change)
}

func (b *ThreadDigest) passOnScope(team ObjectID) {
	h := &b.source.inheritance
	h.scoped = h.scoped || b.enclosing() != 0
	h.forks[team] = h.add(h.forks[team], teamChange{b.Now, teamState{master: int32(b.Number), scope: b.enclosing()}})
}

func (b *ThreadDigest) awaitScope(team ObjectID) {
	h := &b.source.inheritance
	h.members[b.Number] = h.add(h.members[b.Number], teamChange{b.Now, teamState{team: team}})
}

func stateAt(changes []teamChange, time Nanos) teamState {
	if after := sort.Search(len(changes), func(i int) bool { return changes[i].time > time }); after > 0 {
		return changes[after-1].teamState
	}
	return teamState{}
}

// inherited returns the scope that a thread has from its master, and from that one's in turn.
func (s *Source) inherited(number int, time Nanos) (scope ScopeID) {
	const deepest = 16
	h := &s.inheritance
	if h.count == maxForks && time >= h.limit {
		s.Usage.ScopesCut = true
		return 0
	}
	for range deepest {
		fork := stateAt(h.forks[stateAt(h.members[number], time).team], time)
		if fork.master == 0 || int(fork.master) == number {
			break
		}
		scope, number = s.both(fork.scope, scope), int(fork.master)
	}
	return scope
}

// Inherit adds its master's scope to what a thread still holds back. It returns what does the same for the stacks
// that its sink got, or nil if they need none. Call it after Reduce.
func (s *Source) Inherit(b *ThreadDigest) func(StackID, Nanos) StackID {
	h := &s.inheritance
	if !h.scoped || len(h.members[b.Number]) == 0 {
		return nil
	}
	scoped := func(stack StackID, time Nanos) StackID {
		return s.scoped(s.Stacks.Plain(stack), s.both(s.inherited(b.Number, time), s.Stacks.Scope(stack)))
	}
	b.Latest.Stack = scoped(b.Latest.Stack, b.Latest.Time)
	for i, span := range b.Open {
		b.Open[i].Stack = scoped(span.Stack, span.Begin)
	}
	return scoped
}

// sortForks is for a team whose object passed from one master to another.
func (h *inheritance) sortForks() {
	for _, forks := range h.forks {
		slices.SortStableFunc(forks, func(a, b teamChange) int { return cmp.Compare(a.time, b.time) })
	}
}
