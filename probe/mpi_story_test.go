package probe_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"holdup/internal/format"
)

// group is a communicator, window or file as every member names it.
type group struct {
	name           string
	members, peers []uint64
}

// mpiCall is a call with its details.
type mpiCall struct {
	format.Begin
	name, function string
	details        []*format.Event
}

type rank struct {
	*image
	format.Rank
	groups map[uint64]group
	calls  []*mpiCall
}

func expandRuns(runs []uint64) (ranks []uint64) {
	for run := range slices.Chunk(runs, 3) {
		for i := range run[1] {
			ranks = append(ranks, run[0]+i*run[2])
		}
	}
	return ranks
}

func (r *rank) defineGroup(defined format.Group) {
	g := group{members: expandRuns(defined.Members), peers: expandRuns(defined.Remote)}
	sides := []string{fmt.Sprint(g.members)}
	if g.peers == nil {
		g.peers = g.members
	} else {
		sides = append(sides, fmt.Sprint(g.peers))
	}
	slices.Sort(sides)
	g.name = fmt.Sprint(r.groups[defined.Parent].name, "/", defined.Ordinal, strings.ReplaceAll(strings.Join(sides, ""), " ", ","))
	if len(r.groups) == 0 {
		g.name = "world"
	}
	r.groups[defined.ID] = g
}

func (r *rank) readCalls(names map[uint64]string, events []*format.Event) {
	var last *mpiCall
	for _, event := range events {
		switch event.Kind {
		case format.KindBegin:
			if last = nil; event.Begin().Name != 0 {
				function := strings.TrimPrefix(r.site(event.Begin().Stack), " in ")
				last = &mpiCall{Begin: event.Begin(), name: names[event.Begin().Name], function: function}
				r.calls = append(r.calls, last)
			}
		case format.KindSend, format.KindPost, format.KindReceive, format.KindPeek, format.KindCollective, format.KindComplete:
			last.details = append(last.details, event)
		}
	}
}

// ranks returns the images that are ranks, in their order.
func (tr trace) ranks() (ranks []*rank) {
	for _, im := range tr {
		r, names := &rank{image: im, groups: map[uint64]group{}}, map[uint64]string{}
		for _, event := range im.messageDefinitions {
			switch event.Kind {
			case format.KindRank:
				r.Rank = event.Rank()
			case format.KindGroup:
				r.defineGroup(event.Group())
			case format.KindName:
				names[event.Name().ID] = event.Name().Text
			}
		}
		for _, thread := range slices.Sorted(maps.Keys(im.events)) {
			r.readCalls(names, im.events[thread])
		}
		if r.Size > 0 {
			ranks = append(ranks, r)
		}
	}
	slices.SortFunc(ranks, func(a, b *rank) int { return int(a.Rank.Rank) - int(b.Rank.Rank) })
	return ranks
}

func (r *rank) tellDetail(event *format.Event, call *mpiCall) string {
	n := event.Numbers
	phrase, request := event.Kind.String(), n[4]
	if event.Kind != format.KindComplete && n[0] != call.Object {
		phrase += " " + r.groups[n[0]].name
	}
	switch event.Kind {
	case format.KindSend, format.KindReceive:
		phrase += fmt.Sprintf(" peer %d tag %d bytes %d", n[1], n[2], n[3])
	case format.KindPeek:
		return phrase + fmt.Sprintf(" peer %d tag %d", n[1], n[2])
	case format.KindPost:
		phrase, request = phrase+fmt.Sprintf(" peer %d", int(n[1])-1), n[2]
	case format.KindCollective:
		phrase, request = phrase+fmt.Sprintf(" round %d shape %d root %d bytes %d", n[1], n[2], n[3], n[4]), n[5]
	default:
		phrase, request = phrase+[]string{"", " failed", " unseen"}[n[1]], n[0]
	}
	if request != 0 {
		phrase += fmt.Sprint(" #", request)
	}
	return phrase
}

var testNames = regexp.MustCompile(`^MPI_(Test|Request_get_status|Parrived)|probe$`)

func (c *mpiCall) isFruitlessTest() bool {
	return c.details == nil && testNames.MatchString(c.name)
}

// story has a line for each call, under the name of the function that made it.
func (r *rank) story() string {
	var told strings.Builder
	function := ""
	for _, call := range r.calls {
		if call.isFruitlessTest() {
			continue
		}
		if call.function != function && call.function != "start" {
			function = call.function
			fmt.Fprintf(&told, "rank %d in %s\n", r.Rank.Rank, function)
		}
		fmt.Fprintf(&told, "  %s %s", call.name, call.Kind)
		if call.Object != 0 {
			fmt.Fprint(&told, " on ", r.groups[call.Object].name)
		}
		if call.Holder != 0 {
			fmt.Fprint(&told, " for ", call.Holder-1)
		}
		for _, event := range call.details {
			fmt.Fprint(&told, "; ", r.tellDetail(event, call))
		}
		told.WriteString("\n")
	}
	return told.String()
}

// wantMatched checks that every message has two ends, every collective all its members, and every request an end.
func wantMatched(t *testing.T, ranks []*rank) (messages int) {
	t.Helper()
	balance := map[string]int{}
	for _, r := range ranks {
		own := r.Rank.Rank
		request := func(number uint64, change int) {
			if number != 0 {
				balance[fmt.Sprint("request ", number, " of ", own)] += change
			}
		}
		for _, call := range r.calls {
			for _, event := range call.details {
				n, g := event.Numbers, r.groups[event.Numbers[0]]
				switch event.Kind {
				case format.KindSend:
					messages++
					balance[fmt.Sprint("message in ", g.name, " from, to and tag ", own, g.peers[n[1]], n[2])]++
					request(n[4], 1)
				case format.KindReceive:
					balance[fmt.Sprint("message in ", g.name, " from, to and tag ", g.peers[n[1]], own, n[2])]--
					request(n[4], -1)
				case format.KindPost:
					request(n[2], 1)
				case format.KindComplete:
					request(n[0], -1)
				case format.KindCollective:
					all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(g.members, g.peers))))
					key := fmt.Sprint(call.name, " in ", g.name, " round and shape ", n[1], n[2])
					if balance[key]++; own == all[0] {
						balance[key] -= len(all)
					}
					request(n[5], 1)
				}
			}
		}
	}
	maps.DeleteFunc(balance, func(_ string, count int) bool { return count == 0 })
	if len(balance) > 0 {
		t.Errorf("unmatched: %.2000s", fmt.Sprint(balance))
	}
	return messages
}
