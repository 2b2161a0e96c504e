package ingest

import (
	"cmp"
	"slices"
	"sort"

	"holdup/internal/model"
)

// inheritance puts a team's members inside the regions that their master had open at the fork. Threads are read a chunk
// at a time, so a member's records may be made before its master's fork is read. So forks and memberships are collected
// here, and the members' stacks are rewritten at the end.
type inheritance struct {
	forks   map[model.ObjectID][]teamChange // by team: its master and that one's scope
	members map[int][]teamChange            // by thread number: its team
	count   int
	// fullAt is the time of the change that brought count to maxTeamChanges.
	fullAt model.Nanos
	// anyScope says that some master had a region open at a fork.
	anyScope bool
}

// teamChange is a state that holds from a time on.
type teamChange struct {
	time model.Nanos
	teamState
}

type teamState struct {
	team   model.ObjectID
	master int32
	scope  model.ScopeID
}

// noteFork notes that a thread starts a team now.
func (h *inheritance) noteFork(master *Thread, team model.ObjectID) {
	scope := master.currentScope()
	h.anyScope = h.anyScope || scope != 0
	addChange(h, &h.forks, team, teamChange{master.Now, teamState{master: int32(master.Number), scope: scope}})
}

// noteMember notes that a thread has entered its team now.
func (h *inheritance) noteMember(t *Thread) {
	addChange(h, &h.members, t.Number, teamChange{t.Now, teamState{team: t.Member}})
}

// addChange adds a change to a key's list, unless it changes nothing or there is no room.
func addChange[K comparable](h *inheritance, lists *map[K][]teamChange, key K, change teamChange) {
	changes := (*lists)[key]
	if h.count >= maxTeamChanges || len(changes) > 0 && changes[len(changes)-1].teamState == change.teamState {
		return
	}
	h.count++
	if h.count == maxTeamChanges {
		h.fullAt = change.time
	}
	if *lists == nil {
		*lists = map[K][]teamChange{}
	}
	(*lists)[key] = append(changes, change)
}

// sortForks puts each team's forks in time order. They are not if the team's object passed from one master to another.
func (h *inheritance) sortForks() {
	for _, forks := range h.forks {
		slices.SortStableFunc(forks, func(a, b teamChange) int { return cmp.Compare(a.time, b.time) })
	}
}

func stateAt(changes []teamChange, time model.Nanos) teamState {
	if after := sort.Search(len(changes), func(i int) bool { return changes[i].time > time }); after > 0 {
		return changes[after-1].teamState
	}
	return teamState{}
}

// inheritedScope returns the scope that a thread has from its master at a time, and from that one's master in turn.
func (r *reader) inheritedScope(number int, time model.Nanos) (scope model.ScopeID) {
	const deepest = 16
	h := &r.inheritance
	if h.count == maxTeamChanges && time >= h.fullAt {
		r.Usage.ScopesCut = true
		return 0
	}
	for range deepest {
		fork := stateAt(h.forks[stateAt(h.members[number], time).team], time)
		if fork.master == 0 || int(fork.master) == number {
			break
		}
		scope = r.joinScopes(fork.scope, scope)
		number = int(fork.master)
	}
	return scope
}

// inheritScopes adds its master's scope to a team member's stacks: those that it still has open, and those in its sink.
func (r *reader) inheritScopes(t *Thread) {
	if !r.inheritance.anyScope || len(r.inheritance.members[t.Number]) == 0 {
		return
	}
	stacks := r.tables.Stacks
	rewrite := func(stack model.StackID, time model.Nanos) model.StackID {
		return r.inScope(stacks.Plain(stack), r.joinScopes(r.inheritedScope(t.Number, time), stacks.Scope(stack)))
	}
	t.Latest.Stack = rewrite(t.Latest.Stack, t.Latest.Time)
	for i, wait := range t.Waits {
		t.Waits[i].Stack = rewrite(wait.Stack, wait.Begin)
	}
	t.sink.RewriteStacks(rewrite)
}
