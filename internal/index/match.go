package index

import (
	"cmp"
	"iter"
	"slices"

	"holdup/internal/model"
)

// Side is a rank's transfer, with the other sides that have been found so far.
type Side struct {
	model.Transfer
	Process *model.Process
	// Partner is the other end of a message.
	Partner *Side
	Round   *Round
	next    *Side // in its channel
}

// Round is one collective call of a group.
type Round struct {
	Group *model.Communicator
	// Arrivals are in the order of their begins.
	Arrivals []*Side
	Root     *Side
}

// Full reports whether every traced member has come.
func (r *Round) Full() bool { return len(r.Arrivals) >= r.Group.Traced }

// Transfers yields a process's transfers in the order of their begins, with the trace's ids and times.
func Transfers(p *model.Process) iter.Seq[model.Transfer] {
	return func(yield func(model.Transfer) bool) {
		series := transfersOf(p)
		defer series.Forget()
		for stored := range series.All() {
			transfer := *stored
			if p.Translation.Transfer(&transfer); !yield(transfer) {
				return
			}
		}
	}
}

// channel is the messages that cannot overtake each other.
type channel struct {
	group         model.ObjectID
	from, to, tag int32
}

// queue holds a channel's sends that have no receive yet, or else its receives that have no send.
type queue struct{ first, last *Side }

type roundKey struct {
	group  model.ObjectID
	number int32
}

// matcher plays all ranks' transfers in the order of their begins. The k-th send of a channel belongs
// to its k-th receive whatever the clocks say; their order only keeps the queues short.
type matcher struct {
	objects  []model.Object
	feeds    *feeds
	channels map[channel]queue
	rounds   map[roundKey]*Round
	// gapped says that some events are missing, so that counting alone would pair the wrong ones.
	gapped bool
	// tolerance is how much earlier than its send a message may seem to arrive.
	tolerance model.Nanos
}

// newMatcher plays all transfers, or if told so leaves out the messages between processes of one clock. Close its feeds.
func newMatcher(ix *Index, acrossClocks bool) *matcher {
	m := &matcher{objects: ix.Objects, feeds: newFeeds(ix.Processes, acrossClocks), channels: map[channel]queue{}, rounds: map[roundKey]*Round{}}
	for _, p := range ix.Processes {
		m.gapped = m.gapped || p.World != nil && slices.ContainsFunc(p.Threads, func(thread *model.Thread) bool { return len(thread.Gaps) > 0 })
	}
	return m
}

// step takes the next transfer, and pairs it with those before it.
func (m *matcher) step() *Side {
	side := m.feeds.take()
	switch {
	case side.Void || m.objects[side.Communicator].Communicator == nil:
	case side.Role == model.Collective:
		m.arrive(side)
	case side.Process.World.Process(side.Peer) == nil:
	case side.Role == model.Sends:
		m.pair(side, channel{side.Communicator, int32(side.Process.Rank), side.Peer, side.Tag})
	case side.Closed: // Only its end says what a receive got.
		m.pair(side, channel{side.Communicator, side.Peer, int32(side.Process.Rank), side.Tag})
	}
	return side
}

func (m *matcher) arrive(side *Side) {
	key := roundKey{side.Communicator, side.Tag}
	round := m.rounds[key]
	if round == nil {
		round = &Round{Group: m.objects[side.Communicator].Communicator}
		m.rounds[key] = round
	}
	if side.Round, round.Arrivals = round, append(round.Arrivals, side); int(side.Peer) == side.Process.Rank {
		round.Root = side
	}
	if round.Full() {
		delete(m.rounds, key)
	}
}

func (m *matcher) pair(side *Side, at channel) {
	q := m.channels[at]
	settled := false
	for !settled && q.first != nil && (q.first.Role == model.Sends) != (side.Role == model.Sends) {
		other := q.first
		send, receive := side, other
		if other.Role == model.Sends {
			send, receive = other, side
		}
		if !m.gapped || m.plausible(send, receive) {
			if receive.Partner = send; receive.Role == model.Receives {
				send.Partner = receive
			}
			settled = other.Role != model.Probes
		}
		if settled && side.Role == model.Probes {
			break
		}
		q.first, other.next = other.next, nil
	}
	switch {
	case settled:
	case q.first == nil:
		q = queue{side, side}
	default:
		q.last.next, q.last = side, side
	}
	if q.first == nil {
		delete(m.channels, at)
	} else {
		m.channels[at] = q
	}
}

// plausible is false if the earlier of the two may have had its partner while that was not recorded.
func (m *matcher) plausible(send, receive *Side) bool {
	if receive.Closing.End+m.tolerance < send.Begin {
		return false
	}
	gaps := receive.Process.Threads[receive.Thread].Gaps
	at, _ := slices.BinarySearchFunc(gaps, send.Begin, func(gap model.Interval, time model.Nanos) int { return cmp.Compare(gap.End, time) })
	return at == len(gaps) || gaps[at].Begin >= receive.Begin
}
